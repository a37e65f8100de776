"""Drawing a distance field with the GPU."""
