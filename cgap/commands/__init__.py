"""The public functions, one module for each command or family of commands."""
