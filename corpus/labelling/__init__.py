"""Rounds, the queue of pairs, and the labels that people give."""
