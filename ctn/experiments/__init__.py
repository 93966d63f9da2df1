"""The papers' experiments, and the runner that they share."""
