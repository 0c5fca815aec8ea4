"""What a card's holder can see of it after a hint. Ingest neither compiles nor runs this."""
