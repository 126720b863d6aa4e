"""What people touch: the web app, the HTTP API, the command line and background jobs."""
