"""A reader and a writer for each kind of file."""
