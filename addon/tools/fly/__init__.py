"""The Fly tool."""
