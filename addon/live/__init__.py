"""Live objects in the scene: their stored settings, their meshes and their materials."""
