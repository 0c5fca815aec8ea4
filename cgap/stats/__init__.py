"""Inference on sums that SQL has produced."""
