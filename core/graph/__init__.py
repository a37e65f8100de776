"""Graphs and forests, on whole arrays."""
