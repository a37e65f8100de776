"""The ambience, and a sound for each thing that happens."""

from contextlib import ExitStack

from ....core.kinds.explorer import sounds
from ....core.kinds.explorer.game import Event
from ...tools import sound


class Soundtrack:
    def __init__(self, cleanup: ExitStack, volume: float, is_muted: bool) -> None:
        self.speaker, self.volume = sound.Speaker(cleanup), volume
        self._effects = {event: sounds.effect(event, sound.RATE) for event in Event}
        self._drone = sounds.ambience(sound.RATE)
        self.mute(is_muted)

    def mute(self, is_muted: bool) -> None:
        self.is_muted = is_muted
        self.speaker.stop()
        if not is_muted:
            self.ambience = self.speaker.play(self._drone, self.volume, loop=True)

    def play(self, event: Event) -> sound.Voice:
        if self.is_muted:
            return sound.Voice()
        return self.speaker.play(self._effects[event], self.volume)
