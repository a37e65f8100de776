"""Build land through `sw` and a maze through `bpy.ops`, and export both to the current folder.

With the extension installed:  blender -b -P examples/island.py
"""

import bpy
from bl_ext.user_default import shapewright as sw

island = sw.add(sw.Terrain(seed=7, resolution=257))
sw.update(island, seed=8)
sw.export(island, "island.glb")
print(sw.settings(island))

bpy.ops.shapewright.add_maze(columns=20, rows=14, seed=7)
sw.export(bpy.context.active_object, "maze.stl", print_size=150)
