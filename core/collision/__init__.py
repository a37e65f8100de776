"""A sphere that slides along ground, waves and distance fields."""
