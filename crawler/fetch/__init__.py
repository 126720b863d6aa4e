"""Asking other people's servers politely, and within limits."""
