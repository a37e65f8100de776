"""Settings and geometry, in numpy and the standard library."""
