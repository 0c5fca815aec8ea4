"""Where logs and tables come from. Nothing here knows the store."""
