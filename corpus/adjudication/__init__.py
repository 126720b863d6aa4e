"""Deciding the pairs that the annotators did not settle."""
