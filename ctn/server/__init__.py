"""Fetches, configures, starts and stops the private Neo4j."""
