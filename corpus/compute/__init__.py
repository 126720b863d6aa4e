"""Heavy work: spreading it over processes, and caching its results."""
