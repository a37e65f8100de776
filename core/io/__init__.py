"""Reading the files that users name, and writing files whole."""
