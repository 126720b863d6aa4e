"""Cutting news text into paragraphs, and telling the story from what surrounds it."""
