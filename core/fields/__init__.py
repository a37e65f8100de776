"""Formulas, distance fields and their isosurfaces."""
