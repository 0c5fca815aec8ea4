"""Trained two-player networks, played with numpy alone."""
