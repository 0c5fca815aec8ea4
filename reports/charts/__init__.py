"""The kinds of chart. Each turns rows into a chart of a given width."""
