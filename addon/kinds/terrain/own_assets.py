"""What the user has chosen for a terrain: a material for a layer, a collection for a species."""

import os
from contextlib import ExitStack, suppress
from typing import Any

import bpy
from bpy import props
from bpy.app.handlers import persistent

from ....core.errors import ShapewrightError, unknown
from ....core.kinds.terrain.ground import LAYERS
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.models.library import LIBRARY
from ....core.settings.specs import spelled
from ...bpy_types import Object
from ...live import editing, events, stored
from ...live.adapter import sync_as_built
from ...live.live_object import LiveObject
from ...nodes.tree import TAG
from ...ui.base import LiveAction
from . import ground_material, own_layers

GROUP = "shapewright_assets"


def chosen(obj: Object, name: str) -> Any:
    return getattr(getattr(obj, GROUP), name) if obj.is_property_set(GROUP) else None


def collection(obj: Object, species: str) -> Any:
    found = chosen(obj, f"{species}_collection")
    return found if found and _is_apart(obj, found) else None


def _is_apart(obj: Object, models: Any) -> bool:
    return not {obj, *obj.children} & set(models.all_objects)


def layer_materials(obj: Object) -> dict[str, Any]:
    found = {layer: chosen(obj, f"{layer}_material") for layer in LAYERS}
    return {layer: each for layer, each in found.items() if each and _is_users(each)}


def _is_users(material: Any) -> bool:
    return material.get(TAG) not in (own_layers.OWN, ground_material.GROUND.name)


def set_ground(obj: Object, layer: str, source: Any) -> None:
    name = _checked(obj, "ground layer", layer, LAYERS)
    if not LiveObject.of_kind(obj, Terrain).built.has_biome:
        raise ShapewrightError(f"{obj.name} has no layers of ground. Choose a biome first.")
    paths = source if isinstance(source, list | tuple) else [source]
    if all(isinstance(each, str | os.PathLike) for each in paths):
        source = own_layers.from_textures([os.fspath(each) for each in paths])
    elif source is not None and not (isinstance(source, bpy.types.Material) and _is_users(source)):
        raise ShapewrightError(
            f"Expected a material of yours, or paths of textures, not {source!r}."
        )
    setattr(getattr(obj, GROUP), f"{name}_material", source)


def set_cover(obj: Object, species: str, models: Any) -> None:
    name = _checked(obj, "species", species, LIBRARY)
    if models is not None and not isinstance(models, bpy.types.Collection):
        raise ShapewrightError(f"Expected a collection, not {models!r}.")
    if models is not None and not _is_apart(obj, models):
        raise ShapewrightError(f"{models.name} holds {obj.name}, which cannot stand on itself.")
    setattr(getattr(obj, GROUP), f"{name}_collection", models)


def _checked(obj: Object, what: str, name: str, known: Any) -> str:
    LiveObject.of_kind(obj, Terrain)
    editing.require_editable(obj)
    if spelled(name) not in known:
        raise unknown(what, name, known)
    return spelled(name)


def _changed(assets: Any, _context: Any) -> None:
    if LiveObject.find_kind(assets.id_data, Terrain):
        sync_as_built(assets.id_data)


class SHAPEWRIGHT_PG_terrain_assets(bpy.types.PropertyGroup):
    __annotations__ = {
        f"{layer}_material": props.PointerProperty(
            type=bpy.types.Material,
            name=layer.title(),
            description=f"A material of yours in place of the {layer}",
            poll=lambda _assets, material: _is_users(material),
            update=_changed,
        )
        for layer in LAYERS
    } | {
        f"{species}_collection": props.PointerProperty(
            type=bpy.types.Collection,
            name=species.title(),
            description=f"Models of yours in place of the {species}",
            poll=lambda assets, models: _is_apart(assets.id_data, models),
            update=_changed,
        )
        for species in LIBRARY
    }


class SHAPEWRIGHT_OT_ground_textures(LiveAction):
    """Use a set of PBR textures for this layer. Choose its files, or open its folder"""

    bl_idname = "shapewright.ground_textures"
    bl_label = "Use Textures"
    kind = Terrain

    layer: props.StringProperty(default="rock", options={"HIDDEN"})
    directory: props.StringProperty(subtype="DIR_PATH", options={"HIDDEN"})
    files: props.CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN"})
    filter_image: props.BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: props.BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        paths = [os.path.join(self.directory, each.name) for each in self.files]
        set_ground(context.active_object, self.layer, paths or [self.directory])


def draw_models(layout: Any, obj: Object) -> None:
    header, body = layout.panel("shapewright_terrain_models", default_closed=True)
    header.label(text="Your Own Models")
    for species in LIBRARY if body else ():
        body.prop(getattr(obj, GROUP), f"{species}_collection")


def draw_layers(layout: Any, obj: Object) -> None:
    header, body = layout.panel("shapewright_terrain_layers", default_closed=True)
    header.label(text="Your Own Ground")
    for layer in LAYERS if body else ():
        row = body.row(align=True)
        row.prop(getattr(obj, GROUP), f"{layer}_material")
        row.operator("shapewright.ground_textures", text="", icon="FILE_FOLDER").layer = layer


@persistent
def _catch_up(*_: Any) -> None:
    """The ground holds copies of the user's nodes, which they may have edited since."""
    for obj in list(stored.editable_objects()):
        if layer_materials(obj) and obj.mode == "OBJECT":
            with suppress(ShapewrightError):  # the panel shows what is wrong with its settings
                sync_as_built(obj)


def register(cleanup: ExitStack) -> None:
    events.register_classes(cleanup, SHAPEWRIGHT_PG_terrain_assets, SHAPEWRIGHT_OT_ground_textures)
    pointer = props.PointerProperty(type=SHAPEWRIGHT_PG_terrain_assets)
    events.define(cleanup, bpy.types.Object, **{GROUP: pointer})
    events.listen(cleanup, render_init=_catch_up, save_pre=_catch_up)
