"""What a clone knows of a decision.

These kernels have a folder of their own, so that editing the rest of `clones` compiles nothing.
"""
