"""The game's own scene, of ordinary objects.

The ship stays at the origin and the world moves round it. A headset takes up a new base pose one
frame late, so a cockpit that moved would shake.
"""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ....core.geometry import quaternion
from ....core.kinds.explorer import models
from ....core.kinds.explorer.game import Game, Phase
from ....core.kinds.explorer.parts import Part
from ....core.kinds.explorer.steering import STICK_BASES, stick_angles
from ...bpy_types import Object, new_object
from ...live import writer
from ...live.record import Record

COIN_SPIN = 2.6  # radians a second
# Solid shading is dim beside the fractal, and dimmer still from below.
GAIN, ARROW_GAIN = 1.9, 4.0


class GameScene:
    def __init__(self, game: Game, cleanup: ExitStack) -> None:
        scenes: Any = bpy.data.scenes
        self.scene = scenes.new("Explorer")
        self._made: list[Any] = [self.scene]
        cleanup.callback(bpy.data.batch_remove, self._made)
        self.scene.view_settings.view_transform = "Standard"

        ship = self._object("Ship", self._mesh(models.hull()))
        self.sticks = [
            self._object(f"{side} Stick", self._mesh(models.stick(colour)), ship, base)
            for side, colour, base in zip(
                ("Left", "Right"), models.STICK_COLOURS, STICK_BASES, strict=True
            )
        ]
        arrow = self._mesh(models.arrow(), ARROW_GAIN)
        self.arrow = self._object("Arrow", arrow, ship, models.ARROW_PLACE)
        self.arrow.rotation_mode = "QUATERNION"

        self.world = self._object("World", None)
        self._lasting = len(self._made)
        self.load(game)

    def load(self, game: Game) -> None:
        """Replace the level's objects by this game's."""
        self.game, level = game, game.level
        bpy.data.batch_remove(self._made[self._lasting :])
        del self._made[self._lasting :]
        gate = self._object("Portal", self._mesh(models.gate()), self.world)
        gate.matrix_basis = Matrix(quaternion.placement(level.exit, level.exit_turn).tolist())
        coin = self._mesh(models.coin())
        self.coins = [
            self._object(f"Coin {index}", coin, self.world, place)
            for index, place in enumerate(level.coins)
        ]
        rocks = [self._mesh(models.rock(shape)) for shape in range(models.ROCK_SHAPES)]
        self.asteroids = []
        for index, radius in enumerate(level.asteroids.radii):
            rock = self._object(f"Asteroid {index}", rocks[index % len(rocks)], self.world)
            rock.scale = (radius,) * 3
            self.asteroids.append(rock)
        self.follow()

    def follow(self) -> None:
        """Put everything where the game has it."""
        game = self.game
        position, turn, seconds = game.shown()
        self.to_ship = np.linalg.inv(quaternion.placement(position, turn))
        self.world.matrix_basis = Matrix(self.to_ship.tolist())
        for stick, angles in zip(self.sticks, stick_angles(game.sticks), strict=True):
            stick.rotation_euler = angles
        self.arrow.rotation_quaternion = quaternion.multiply((-turn[0], *turn[1:]), game.arrow)
        _show(self.arrow, game.phase is Phase.FLYING)
        for index, (coin, is_left) in enumerate(
            zip(self.coins, game.is_left.tolist(), strict=True)
        ):
            _show(coin, is_left)
            coin.rotation_euler = 0, 0, COIN_SPIN * game.clock + index
        asteroids = game.level.asteroids
        places, tumbles = asteroids.positions(seconds), asteroids.tumbles * (seconds + 10)
        for rock, place, angles in zip(
            self.asteroids, places.tolist(), tumbles.tolist(), strict=True
        ):
            rock.location, rock.rotation_euler = place, angles

    def _mesh(self, part: Part, gain: float = GAIN) -> Any:
        data = bpy.data.meshes.new("Explorer Part")
        self._made.append(data)
        brighter = part._replace(colours=part.colours * (gain, gain, gain, 1))
        writer.write_whole(data, brighter.mesh(), Record())
        return data

    def _object(self, name: str, data: Any, parent: Any = None, place: Any = (0, 0, 0)) -> Any:
        obj = new_object(f"Explorer {name}", data)
        self._made.append(obj)
        obj.parent, obj.location = parent, place
        self.scene.collection.objects.link(obj)
        return obj


def _show(obj: Object, is_shown: bool) -> None:
    if obj.hide_viewport == is_shown:  # setting it rebuilds the dependency graph
        obj.hide_viewport = not is_shown
