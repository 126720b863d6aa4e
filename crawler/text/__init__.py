"""Cutting news text into paragraphs and sentences, and reading its dates."""
