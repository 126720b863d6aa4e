"""Imports: `incoming` reads a file, `changes` compares, `storing` writes, `undoing` takes back."""
