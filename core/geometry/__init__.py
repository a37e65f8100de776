"""Meshes, and the vector maths that builds them."""
