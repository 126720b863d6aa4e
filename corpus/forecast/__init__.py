"""The corpus against its target: what remains to be done, and what to do next."""
