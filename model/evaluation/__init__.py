"""Cross-validation, and what can be said of its predictions."""
