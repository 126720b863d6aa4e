"""What the classic models measure on a pair."""
