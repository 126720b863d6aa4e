"""What other labelling tools export, as plain records."""
