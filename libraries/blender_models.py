"""Models as Blender's objects, and as files through its exporters."""

import io
import math
import os
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from typing import Any

import bpy
import numpy as np

from ..core.io.glb import Gltf
from ..core.model import Material, Model


def objects_for(models: Sequence[Model], cleanup: ExitStack) -> list[Any]:
    """In no scene. They and all that they use last until cleanup."""
    made: list[Any] = []
    cleanup.callback(bpy.data.batch_remove, made)
    used = dict.fromkeys(model.material for model in models if model.material)
    materials = {each: _material(each, made) for each in used}
    objects = []
    for model in models:
        made.append(data := _mesh(model))
        if model.material:
            data.materials.append(materials[model.material])
        made.append(obj := bpy.data.objects.new(model.name, data))
        obj.location, obj.scale = model.location, model.scale
        obj.rotation_euler = [math.radians(angle) for angle in model.rotation]
        objects.append(obj)
    return objects


def _mesh(model: Model) -> Any:
    data: Any = bpy.data.meshes.new(model.name)
    corners = np.ascontiguousarray(model.triangles, np.int32).ravel()
    data.vertices.add(len(model.positions))
    data.loops.add(len(corners))
    data.polygons.add(len(model.triangles))
    positions = np.ascontiguousarray(model.positions, np.float32).ravel()
    data.attributes["position"].data.foreach_set("vector", positions)
    data.attributes[".corner_vert"].data.foreach_set("value", corners)
    data.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
    data.update(calc_edges=True)
    if model.uvs is not None:
        uvs = data.attributes.new("UVMap", "FLOAT2", "CORNER").data
        uvs.foreach_set("vector", model.uvs.astype(np.float32)[corners].ravel())
        data.uv_layers.active = data.uv_layers[0]
        data.uv_layers[0].active_render = True
    if model.normals is not None:
        data.normals_split_custom_set_from_vertices(model.normals.tolist())
    return data


def _material(wanted: Material, made: list[Any]) -> Any:
    material: Any = bpy.data.materials.new(wanted.name)
    made.append(material)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    tree: Any = material.node_tree
    nodes, link = tree.nodes, tree.links.new
    inputs = next(each for each in nodes if each.type == "BSDF_PRINCIPLED").inputs
    inputs["Base Color"].default_value = material.diffuse_color = (*wanted.colour, 1)
    inputs["Roughness"].default_value = wanted.roughness
    inputs["Specular IOR Level"].default_value = wanted.specular
    inputs["Alpha"].default_value = wanted.opacity
    material.use_backface_culling = not wanted.is_double_sided
    for use, path in wanted.textures.items():
        texture = nodes.new("ShaderNodeTexImage")
        image: Any = bpy.data.images.load(path)
        made.append(image)
        texture.image, texture.extension = image, "EXTEND"
        if use != "colour":
            image.colorspace_settings.is_data = True
        if use == "colour":
            link(texture.outputs[0], inputs["Base Color"])
        elif use == "normal":
            normal = nodes.new("ShaderNodeNormalMap")
            link(texture.outputs[0], normal.inputs["Color"])
            link(normal.outputs[0], inputs["Normal"])
        else:
            channels, output = nodes.new("ShaderNodeSeparateColor"), nodes.new("ShaderNodeGroup")
            link(texture.outputs[0], channels.inputs[0])
            link(channels.outputs[1], inputs["Roughness"])
            link(channels.outputs[2], inputs["Metallic"])
            # The glTF exporter takes occlusion from a group whose name starts so.
            group: Any = bpy.data.node_groups.new("glTF Material Output", "ShaderNodeTree")
            made.append(group)
            group.interface.new_socket("Occlusion", socket_type="NodeSocketFloat")
            output.node_tree = group
            link(channels.outputs[0], output.inputs[0])
    return material


def write(path: str, models: Sequence[Model]) -> None:
    stem, suffix = os.path.splitext(path)
    is_gltf = suffix.lower() not in (".stl", ".obj")
    with ExitStack() as cleanup:
        scene: Any = bpy.data.scenes.new("Shapewright")
        cleanup.callback(bpy.data.scenes.remove, scene)
        objects = objects_for([each.proxy() if is_gltf else each for each in models], cleanup)
        for obj in objects:
            scene.collection.objects.link(obj)
        scene.view_layers[0].update()
        if window := bpy.context.window:  # the glTF exporter goes by the window's scene
            cleanup.callback(setattr, window, "view_layer", window.view_layer)
            cleanup.callback(setattr, window, "scene", window.scene)
            window.scene = scene
        override: Any = bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0])
        cleanup.enter_context(override)
        cleanup.enter_context(redirect_stdout(io.StringIO()))
        written = stem + suffix.lower()
        try:
            if suffix.lower() == ".stl":
                bpy.ops.wm.stl_export(filepath=written)
            elif suffix.lower() == ".obj":
                bpy.ops.wm.obj_export(
                    filepath=written,
                    path_mode="STRIP",
                    export_normals=any(model.normals is not None for model in models),
                    export_materials=any(model.material for model in models),
                )
            else:
                has_tangents = any(model.tangents is not None for model in models)
                bpy.ops.export_scene.gltf(
                    filepath=written,
                    use_active_scene=True,
                    export_animations=False,
                    export_tangents=has_tangents,
                )
                if has_tangents:
                    gltf = Gltf.read(written)
                    for obj, model in zip(objects, models, strict=True):
                        gltf.put_model(obj.name, model)
                    gltf.write(written)
        except RuntimeError as error:
            raise OSError(str(error).strip().splitlines()[-1]) from None
        os.replace(written, path)
