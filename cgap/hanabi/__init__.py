"""The game: cards, variants, kernels, and a game told move by move."""
