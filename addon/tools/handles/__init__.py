"""The Edit tool, and the rest of the interface to handles."""
