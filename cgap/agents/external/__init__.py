"""Agents that run in a process of their own: a user's Python file, or any program."""
