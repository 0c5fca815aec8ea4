"""Write tables, games, training data and replication packages, as they may leave the store."""
