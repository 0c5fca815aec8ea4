"""What a clone knows of a decision. The kernels have a folder of their own, and so a cache."""
