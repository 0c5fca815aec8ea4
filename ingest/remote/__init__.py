"""Downloads and outside services."""
