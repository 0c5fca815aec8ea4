"""The kinds of chart. Each turns rows into panels narrow enough for a phone."""
