"""Pages and charts. They lay numbers out, and compute none."""
