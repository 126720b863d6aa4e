"""The rules that every other package shares."""
