"""How names, times and the guideline are written into a page."""
