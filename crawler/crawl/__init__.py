"""Collecting articles from sites and from saved pages."""
