"""Scores, compares and evaluates models, which it knows only as Scorers."""
