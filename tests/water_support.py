"""Renders that measure: one sample at the centre of each pixel, in linear light."""

import os

import bpy
import numpy as np

from shapewright.addon import versions
from shapewright.addon.nodes.tree import Tree


def camera_with(pixels, engine="CYCLES"):
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.render.engine, scene.render.resolution_percentage = engine, 100
    scene.render.resolution_x = scene.render.resolution_y = pixels
    scene.cycles.samples = scene.eevee.taa_render_samples = 1
    scene.cycles.use_denoising = False
    scene.cycles.filter_width = scene.render.filter_size = 0.01
    return scene.camera


def look_down(width, pixels, engine="CYCLES"):
    """Returns the x and y under each pixel."""
    camera = camera_with(pixels, engine)
    camera.location.z, camera.data.type, camera.data.ortho_scale = 50, "ORTHO", width
    line = ((np.arange(pixels) + 0.5) / pixels - 0.5) * width
    return np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)


def rendered(frame=1):
    """(pixels, 3), bottom row first."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = os.path.abspath("measured.exr")
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(scene.render.filepath)
    pixels = np.array(image.pixels[:]).reshape(-1, 4)[:, :3]
    bpy.data.images.remove(image)
    return pixels


def glowing_plane(z, size=1):
    bpy.ops.mesh.primitive_plane_add(size=size, location=(0, 0, z))
    glow = bpy.data.materials.new("Glow")
    tree = Tree(versions.node_tree(glow))
    light = tree.node("ShaderNodeEmission", {"Color": (1, 1, 1, 1)})["Emission"]
    tree.node("ShaderNodeOutputMaterial", {"Surface": light})
    bpy.context.object.data.materials.append(glow)
    return bpy.context.object


def evaluated(obj, frame):
    bpy.context.scene.frame_set(frame)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def show(obj, pick):
    """Have the water glow with one of its shader's values, plus ten to keep it positive."""
    own = obj.data.materials[0]
    tree = Tree.__new__(Tree)
    tree.nodes, tree.links = own.node_tree.nodes, own.node_tree.links
    raised = {"Vector": pick(tree, own), "Vector_001": (10, 10, 10)}
    colour = tree.node("ShaderNodeVectorMath", raised, operation="ADD")["Vector"]
    glow = tree.node("ShaderNodeEmission", {"Color": colour})["Emission"]
    for output in (node for node in tree.nodes if node.type == "OUTPUT_MATERIAL"):
        tree.links.new(glow, output.inputs[0])
    own.cycles.emission_sampling = "NONE"
