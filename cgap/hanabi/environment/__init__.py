"""Standard games as trained policies see them: vectors in, move numbers out.

These kernels have a folder of their own, so that editing them replays nobody's lake.
"""

from cgap.hanabi.environment.encoding import observation_size
from cgap.hanabi.environment.games import Environment, IllegalMove

__all__ = ["Environment", "IllegalMove", "observation_size"]
