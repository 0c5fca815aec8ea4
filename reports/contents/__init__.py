"""What the pages show, in order."""
