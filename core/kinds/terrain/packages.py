"""One zip for each engine, with all that it needs in its own conventions (docs/game-engines.md)."""

import os
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...io.completeness import require_complete
from ...model import Model
from . import cover, godot_scene, props
from .baking import Level, baked_levels
from .engines import Godot, Layout, Unity, Unreal, picture
from .location import own_grid
from .map_files import MAPS, splat
from .maps import OwnModel, TerrainMaps, in_eight_bits
from .props import Stand

NEAR_COVER = ("grass", "stones")  # too many to list, so they come as maps of their density
COMPRESSED = (".png", ".jpg", ".exr")
SPLAT_CHANNELS = 4
UNITY_TURN = 180  # its importer mirrors X, which leaves an OBJ half a turn out


class Package:
    """A folder that is being filled, and the lines that say what is in it."""

    def __init__(self, layout: Layout, folder: str, scratch: str) -> None:
        self.layout, self.maps, self.folder, self.scratch = layout, layout.maps, folder, scratch
        self.contents: list[str] = []

    def path(self, name: str, note: str = "") -> str:
        os.makedirs(os.path.dirname(path := os.path.join(self.folder, name)), exist_ok=True)
        if note:
            self.contents.append(f"{name}: {note}")
        return path

    def add_grids(self, heights: str) -> str:
        """Gives the note on tiles, if there are several."""
        layout, maps = self.layout, self.maps
        suffix = os.path.splitext(heights)[1]
        tiles = layout.write(self.path(heights), suffix, maps.land.heights)
        for name, kind in MAPS.items():
            grid, save, note = kind.make(layout)
            path = self.path(f"maps/{name}.png", f"{kind.label}. {note}".strip())
            layout.write(path, ".png", grid, save)

        def save_layers(path: str, tile: Floats) -> None:
            folder, name = os.path.split(path)
            for layer, weights in zip(
                maps.layers, np.moveaxis(in_eight_bits(tile), 2, 0), strict=True
            ):
                picture(8)(os.path.join(folder, name.replace("LAYER", layer)), weights)

        note = f"The weights of {', '.join(maps.layers)}, which add up to 255."
        layout.write(self.path("layers/LAYER.png", note), ".png", maps.weights, save_layers)
        return tiles

    def add_splat_maps(self) -> None:
        layers, weights = self.maps.layers, self.maps.weights
        weights = np.pad(weights, ((0, 0), (0, 0), (0, -len(layers) % SPLAT_CHANNELS)))
        for number, first in enumerate(range(0, len(layers), SPLAT_CHANNELS)):
            grid, save, _ = splat(weights, channels := slice(first, first + SPLAT_CHANNELS))
            note = f"{', '.join(layers[channels])}, in R, G, B and A."
            self.layout.write(self.path(f"layers/splat_{number}.png", note), ".png", grid, save)

    def add_models(self, name: str, models: Sequence[Model], note: str = "") -> None:
        libraries.provided().write_models(path := self.path(name, note), models)
        require_complete(path)

    def add_land(self) -> list[Level]:
        levels = baked_levels(self.maps, self.scratch, range(self.maps.terrain.lods))
        for number, level in enumerate(levels):
            # Godot's importer gives a mesh that is named so a collision shape.
            is_ground = isinstance(self.layout, Godot) and not number
            model = replace(level.model, name="Terrain-col" if is_ground else "Terrain")
            self.add_models(f"mesh/terrain_lod{number}.glb", [model], f"{level.description}.")
        return levels

    def add_water(self, suffix: str, adapted: Callable[[Model], Model] = lambda m: m) -> list[str]:
        found = {"sea": props.sea(self.maps), "lakes_and_rivers": props.inland_water(self.maps)}
        for name, model in found.items():
            if model:
                note = "A surface that lies where it belongs when its origin is at 0, 0, 0."
                self.add_models(f"water/{name}{suffix}", [adapted(model)], note)
        return [name for name, model in found.items() if model]

    def cover(self, textures: str) -> tuple[list[Stand], list[Model | OwnModel]]:
        """The stands, and the models of those and of the near cover, whose maps this adds."""
        own, terrain = self.maps.unscaled, self.maps.terrain
        stands = props.stands(self.maps, textures)
        models = [model for stand in stands for model in stand.levels]
        near = [
            name
            for name, its in zip(NEAR_COVER, ("grass", "rocks"), strict=True)
            if terrain.has(its)
        ]
        for name, grid in (
            cover.survey(terrain, own.facts, own.surveyed, near).items() if near else ()
        ):
            path = self.path(f"cover/{name}_density.png", f"Where to scatter {name}.")
            self.layout.write(path, ".png", self.maps.mirrored(grid), picture(8))
            models += [each[0] for each in props.variants_of(self.maps, name, textures) if each]
        return stands, models

    def add_obj_cover(self, adapted: Callable[[Model], Model], turn: float = 0) -> list[Stand]:
        """`adapted` is for our models, and `turn` for the user's."""
        if not self.maps.terrain.has_cover:
            return []
        note = "Each model of the cover, at its levels of detail. Both sides of a leaf show."
        stands, models = self.cover(os.path.dirname(self.path("cover/MODEL_lodN.obj", note)))
        for model in models:
            if isinstance(model, OwnModel):
                model.write(self.path(f"cover/{model.name}.obj"), turn)
            else:
                self.add_models(f"cover/{model.name}.obj", [adapted(model)])
        return stands

    def add_placements(self, stands: list[Stand], axes: Floats, sense: int, note: str) -> None:
        """`axes` takes a position to the engine's, and `sense` a turn."""
        if not stands:
            return
        lines, first = ["Name,Model,X,Y,Z,Yaw,Scale\n"], 0
        for stand in stands:
            numbers = np.arange(first, first := first + len(stand.turns))
            yaw = np.degrees(stand.turns) * sense % 360
            table = np.column_stack([numbers, stand.positions @ axes, yaw, stand.scales])
            row = f"%d,{stand.name},%.8g,%.8g,%.8g,%.1f,%.4g\n"
            lines.append(row * len(table) % tuple(table.ravel().tolist()))
        self.write_text("cover/placements.csv", "".join(lines), f"{first:,} instances. {note}")

    def write_text(self, name: str, text: str, note: str = "") -> None:
        Path(self.path(name, note)).write_text(text, encoding="utf-8", newline="\n")


def _unreal(package: Package) -> list[str]:
    tiles, maps = package.add_grids("heights.png"), package.maps
    package.add_water(".glb")
    stands, models = package.cover(package.scratch)
    if ours := [each for each in models if isinstance(each, Model)]:
        package.add_models("cover/models.glb", ours, "Each model, at its levels of detail.")
    for own in (each for each in models if isinstance(each, OwnModel)):
        own.write(package.path(f"cover/{own.name}.glb", "A model of yours."), 0)
    note = "Centimetres, with X east, Y south and Z up. It imports as a Data Table."
    package.add_placements(stands, np.diag([100, -100, 100]), -1, note)
    x, y = np.multiply(own_grid(maps.facts).centre, (100, -100)) + 0
    return [
        "In Landscape mode, choose Import from File, and give it heights.png.",
        tiles,
        package.layout.note,
        f"Location X {x:.8g}, Y {y:.8g}.",
        "Give each layer of your landscape material its file from layers/.",
    ]


def _unity(package: Package) -> list[str]:
    tiles = package.add_grids("heights.raw")
    package.add_splat_maps()
    package.add_water(".obj", _for_unity)
    note = "Metres, with X east, Y up and Z north."
    stands = package.add_obj_cover(_for_unity, UNITY_TURN)
    package.add_placements(stands, np.eye(3)[:, [0, 2, 1]], -1, note)
    west, south = package.maps.facts["south_west"]
    return [
        "Add a Terrain, and give heights.raw to Import Raw in its settings.",
        tiles,
        package.layout.note,
        f"Set its Position X to {west:.8g} and Z to {south:.8g}.",
        "Add a terrain layer for each weight, in order. The Terrain Toolbox imports the splat maps:"
        " turn sRGB off and Read/Write on for them, and set their compression to None.",
    ]


def _for_unity(model: Model) -> Model:
    """Its shaders cull back faces."""
    turned = replace(model, rotation=(0, 0, UNITY_TURN))
    if not (model.material and model.material.is_double_sided) or model.uvs is None:
        return turned
    backs = model.triangles[:, ::-1] + len(model.positions)
    return replace(
        turned,
        positions=np.vstack([model.positions] * 2),
        triangles=np.vstack([model.triangles, backs]),
        uvs=np.vstack([model.uvs] * 2),
    )


def _for_godot(model: Model) -> Model:
    """The scene has the materials, and the importer warns of each of an OBJ's."""
    return replace(model, material=None)


def _godot(package: Package) -> list[str]:
    tiles, maps = package.add_grids("heights.exr"), package.maps
    package.add_land()
    waters, stands = package.add_water(".obj", _for_godot), package.add_obj_cover(_for_godot)
    axes = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)])
    package.add_placements(stands, axes, 1, "Metres, with X east, Y up and Z south.")
    if stands:  # or Godot would take it for a table of translations
        package.write_text("cover/placements.csv.import", '[remap]\n\nimporter="keep"\n')
    name = os.path.basename(package.folder)
    package.write_text("terrain.tscn", godot_scene.terrain_scene(maps, waters, stands))
    package.write_text("preview.tscn", godot_scene.preview_scene(maps))
    package.write_text("../project.godot", godot_scene.project(name))
    return [
        f"Open project.godot in Godot 4, or copy {name}/ into a project of your own.",
        "terrain.tscn is the land with its collision, water and cover. preview.tscn adds a sky, "
        "a sun and a camera. Neither needs a plug-in.",
        "heights.exr is for the Terrain3D plug-in, if you use that instead.",
        tiles,
        package.layout.note,
    ]


def _write(
    layout_type: type[Layout], fill: Callable[[Package], list[str]], maps: TerrainMaps, path: str
) -> str:
    name = godot_scene.safe_name(os.path.basename(path).rsplit(".", 2)[0])
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as scratch:
        package = Package(layout_type(maps), os.path.join(root, name), scratch)
        steps = "\n".join(filter(None, fill(package)))
        if maps.own_layers:
            layers = ", ".join(maps.own_layers)
            steps += f"\nYour materials for {layers} are not baked. Apply them by layers/."
        if layout_type is not Godot and (maps.terrain.is_adaptive or maps.terrain.lods > 1):
            package.add_land()
        rows, columns = package.layout.map_shape
        contents = "\n".join([f"Each map is {columns} × {rows} pixels.", *package.contents])
        package.write_text("README.txt", f"{steps}\n\n{contents}\n")
        with zipfile.ZipFile(path, "w") as archive:
            for file in sorted(each for each in Path(root).rglob("*") if each.is_file()):
                method = zipfile.ZIP_STORED if file.suffix in COMPRESSED else zipfile.ZIP_DEFLATED
                entry = zipfile.ZipInfo(file.relative_to(root).as_posix())  # undated
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, file.read_bytes(), method, compresslevel=1)
    return steps


WRITERS = {
    "unreal": partial(_write, Unreal, _unreal),
    "unity": partial(_write, Unity, _unity),
    "godot": partial(_write, Godot, _godot),
}
