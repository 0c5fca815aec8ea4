"""The built-in agents, which numba compiles."""
