"""Choose the rows that a command measures, as temporary views."""
