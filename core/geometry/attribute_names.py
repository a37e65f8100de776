"""The layers that Blender gives a meaning to, or that our materials read."""

UV = "UVMap"
COLOUR = "Colour"
MATERIAL = "material_index"
SHARP_EDGE = "sharp_edge"
NORMAL = "custom_normal"
VELOCITY = "velocity"
