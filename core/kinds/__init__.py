"""One folder for each kind of object."""
