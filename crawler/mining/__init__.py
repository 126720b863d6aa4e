"""From stored articles to topics and candidate pairs."""
