"""What Sánh knows of the Vietnamese language: pure functions over text, and their word lists."""
