"""The clock, ground, sea and colliders that some kinds provide and others use."""
