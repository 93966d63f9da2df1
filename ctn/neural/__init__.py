"""The neural models, and the only package that imports torch."""
