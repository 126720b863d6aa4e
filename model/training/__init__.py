"""Training and storing models, and scoring the candidates with them."""
