"""Agents that imitate recorded play."""
