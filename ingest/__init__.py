"""Readers: each turns one outside format or service into normalised games, and knows no rules."""
