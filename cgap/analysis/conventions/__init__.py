"""Name an actor's conventions: what its hints say, and how it reads the hints of others."""
