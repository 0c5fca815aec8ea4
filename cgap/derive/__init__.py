"""From games to rows. Needs no store."""
