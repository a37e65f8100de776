"""Exporting objects from a scene."""
