"""Sentences and pairs, with their groups, scores and final labels."""
