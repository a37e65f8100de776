"""What each kind adds in Blender."""
