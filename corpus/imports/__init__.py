"""Importing pairs and labels: `incoming` reads a file, `changes` compares, `storing` writes."""
