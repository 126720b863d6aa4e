"""Checking, restoring and moving a workspace."""
