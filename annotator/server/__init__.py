"""The web server: the guard in front of everything, the login pages, and starting it."""
