"""Find an actor's conventions: what its hints mean, and how it responds to others' hints."""
