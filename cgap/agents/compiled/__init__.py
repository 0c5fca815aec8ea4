"""The built-in agents that follow rules, which numba compiles."""
