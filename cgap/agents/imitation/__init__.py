"""Fit clones to recorded play. Playing one needs nothing from here."""
