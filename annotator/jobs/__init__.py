"""Long work, done by a background worker."""
