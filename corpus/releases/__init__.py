"""Named versions of the corpus that never change, each a folder in Hugging Face's layout."""
