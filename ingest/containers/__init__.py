"""Files, folders and archives."""
