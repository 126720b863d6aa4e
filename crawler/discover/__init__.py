"""Finding articles in feeds, sitemaps, section pages and lists of addresses."""
