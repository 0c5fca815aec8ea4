"""The rules and the posterior, compiled. Importing a module here costs about half a second."""
