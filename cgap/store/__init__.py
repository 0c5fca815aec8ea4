"""A store: the lake, which is durable, the files derived from it, and their catalog."""
