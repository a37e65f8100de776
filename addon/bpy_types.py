"""Blender's objects as the type checker should see them.

Its stubs make every pointer a union with None, and cannot know our properties. Here those are Any,
so that what is left to report is a misspelt name.
"""

from typing import TYPE_CHECKING, Any, Self, cast

import bpy

if TYPE_CHECKING:

    class StoredProperties(bpy.types.PropertyGroup):
        kind: str
        version: int
        unit: float
        home: str
        problem: str

    class Object(bpy.types.Object):
        shapewright: StoredProperties
        data: Any
        parent: Any
        children: Any
        children_recursive: Any
        modifiers: Any
        constraints: Any
        animation_data: Any
        users_collection: Any
        color: Any
        location: Any
        scale: Any
        dimensions: Any
        matrix_world: Any
        matrix_basis: Any

        def evaluated_get(self, depsgraph: Any) -> Self: ...

else:
    Object = bpy.types.Object


def all_objects() -> Any:
    """The file's collection of objects."""
    return bpy.data.objects


def new_object(name: str, data: Any) -> Object:
    return cast(Object, bpy.data.objects.new(name, data))


def context() -> Any:
    return bpy.context


def current_scene() -> Any:
    return bpy.context.scene


def view_layer() -> Any:
    return bpy.context.view_layer


def active_object() -> Any:
    return view_layer().objects.active


def update_view_layer() -> None:
    view_layer().update()
