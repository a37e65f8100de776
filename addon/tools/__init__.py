"""Modal tools that serve several kinds, and the base of all of them."""
