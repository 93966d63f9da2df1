"""Trees to arrays, and spreading activation."""
