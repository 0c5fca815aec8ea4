"""Everything that numba compiles. Importing a module here costs about half a second."""
