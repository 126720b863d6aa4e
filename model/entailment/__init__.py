"""The entailment model, run in both directions."""
