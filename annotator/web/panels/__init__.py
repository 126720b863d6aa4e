"""Whole sections of a page, each about one subject."""
