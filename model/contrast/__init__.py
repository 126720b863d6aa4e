"""Contrast pairs: a sentence beside a small edit of itself, labelled by the rule that made it."""
