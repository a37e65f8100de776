"""Handles: child empties that hold a live object's rows, such as its control points."""
