"""Linear models of a measure, from a formula."""
