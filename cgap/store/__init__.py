"""A store: the lake, which is durable, and the database derived from it."""
