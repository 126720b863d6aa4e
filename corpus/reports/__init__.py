"""Counts, searches and audits of a corpus."""
