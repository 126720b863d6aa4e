"""From the web to candidate pairs."""
