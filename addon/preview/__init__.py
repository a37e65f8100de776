"""Framing and lighting objects, in a viewport or for a render."""
