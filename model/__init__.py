"""From labelled pairs to scores."""
