"""The music, the engine's drone, and a sound for each thing that happens."""

from contextlib import ExitStack

from ....core.kinds.explorer import sounds
from ....core.kinds.explorer.game import Event
from ....core.kinds.explorer.music import music
from ....core.kinds.explorer.ship import BOOST
from ...tools import sound


class Soundtrack:
    def __init__(self, cleanup: ExitStack, volume: float, is_muted: bool, key: int) -> None:
        self.speaker, self.volume, self.is_muted = sound.Speaker(cleanup), volume, is_muted
        self._effects = {event: sounds.effect(event, sound.RATE) for event in Event}
        self._drone = sounds.ambience(sound.RATE)
        self.ambience = sound.Voice()
        self.transpose(key)

    def transpose(self, key: int) -> None:
        """Start the music again, in this key."""
        self._music = music(sound.RATE, key)
        self.mute(self.is_muted)

    def mute(self, is_muted: bool) -> None:
        self.is_muted = is_muted
        self.speaker.stop()
        if not is_muted:
            self.speaker.play(self._music, self.volume, loop=True)
            self.ambience = self.speaker.play(self._drone, self.volume, loop=True)

    def follow(self, speed: float) -> None:
        self.ambience.set(self.volume * (0.5 + speed / BOOST), 1 + speed / BOOST)

    def play(self, event: Event) -> sound.Voice:
        if self.is_muted:
            return sound.Voice()
        return self.speaker.play(self._effects[event], self.volume)
