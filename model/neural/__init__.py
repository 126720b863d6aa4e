"""Pretrained encoders and the networks built on them."""
