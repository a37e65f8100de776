"""The state machines of the modal tools that serve several kinds."""
