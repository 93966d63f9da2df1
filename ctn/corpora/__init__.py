"""Files and grammars to trees. Knows nothing of networks."""
