"""The news sites, their addresses and the crawler's settings."""
