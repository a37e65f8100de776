"""Grids of heights: sampling, drainage and erosion."""
