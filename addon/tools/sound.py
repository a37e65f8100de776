"""Play synthesised sound. Without `aud` or an output device, all of it is silent."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

try:
    import aud
except ImportError:  # some builds of Blender have no audio
    aud: Any = None
AudioError: Any = aud and aud.error

RATE = 44100  # samples a second


class Voice:
    """One sound that is playing, or was."""

    def __init__(self, handle: Any = None) -> None:
        self._handle = handle

    @property
    def is_playing(self) -> bool:
        return bool(self._handle and self._handle.status)

    def set(self, volume: float, pitch: float = 1) -> None:
        """A volume of 1 plays the samples as they are; a pitch of 2 is an octave up."""
        if self._handle:
            with suppress(AudioError):  # it has ended, or the device plays nothing
                self._handle.volume, self._handle.pitch = float(volume), float(pitch)

    def stop(self) -> None:
        if self._handle:
            self._handle.stop()


class Speaker:
    """Plays on Blender's own device. All that it started stops when `cleanup` unwinds."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._voices: list[Voice] = []
        cleanup.callback(self.stop)

    def play(
        self, samples: ArrayLike, volume: float = 1, pitch: float = 1, loop: bool = False
    ) -> Voice:
        """Start mono samples from -1 to 1, at `RATE`."""
        if aud is None:
            return Voice()
        sound: Any = aud.Sound
        sound = sound.buffer(np.ascontiguousarray(samples, np.float32).reshape(-1, 1), RATE)
        try:
            device: Any = aud.Device()
            device.lock()  # or the first moment would play at full volume
            try:
                voice = Voice(device.play(sound.loop(-1) if loop else sound))
                voice.set(volume, pitch)
            finally:
                device.unlock()
        except AudioError:
            return Voice()
        self._voices = [each for each in self._voices if each.is_playing] + [voice]
        return voice

    def stop(self) -> None:
        while self._voices:
            self._voices.pop().stop()
