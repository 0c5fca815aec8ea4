"""Readers: each turns one outside format into normalised games, and knows no rules."""
