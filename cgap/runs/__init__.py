"""Get games into a store: from logs, from the standard corpora, and from agents that play."""
