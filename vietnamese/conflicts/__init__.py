"""Explicit conflicts between two sentences, found by rule. Nothing here loads a model."""
