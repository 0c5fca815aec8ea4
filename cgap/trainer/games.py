"""Many two-player games that never run out: one that ends is dealt again at once."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import pairwise

import numpy as np

from cgap.agents.trained.chances import N_INPUTS
from cgap.hanabi.environment.encoding import N_IDENTITIES, VECTOR_HISTORY
from cgap.hanabi.kernels.engine import STATE, blank_state
from cgap.hanabi.numbering import STANDARD, move_table
from cgap.trainer import kernels
from cgap.trainer.kernels import HAND_SIZE, N_MOVES, N_PLAYERS, TALLY

BELIEF_SHAPE = HAND_SIZE, N_IDENTITIES
LITERAL_BELIEF = np.ones((1, *BELIEF_SHAPE), np.float32)


class Games:
    """Each game has its own random numbers, so the number of threads changes no result.

    pin: moves an array into memory that a GPU can read quickly.
    """

    def __init__(
        self,
        n_games: int,
        rng: np.random.Generator,
        threads: Executor,
        n_threads: int,
        pin: Callable[[np.ndarray], np.ndarray] = np.asarray,
    ) -> None:
        self.states = np.zeros(n_games, STATE)
        self._histories = np.zeros(n_games, VECTOR_HISTORY)
        self._tallies = np.zeros(n_games, TALLY)
        self._tallies["rng_state"] = rng.integers(2**64, size=n_games, dtype=np.uint64)
        # What each mover sees and may do. Inputs are in 255ths, to send a quarter of the bytes.
        self.inputs = pin(np.zeros((n_games, N_INPUTS), np.uint8))
        self.legal = pin(np.zeros((n_games, N_MOVES), bool))
        # The identities in the mover's hand; N_IDENTITIES for an empty slot.
        self.hands = pin(np.zeros((n_games, HAND_SIZE), np.uint8))
        # Of the last move.
        self.rewards = pin(np.zeros(n_games, np.float32))
        self.has_ended = pin(np.zeros(n_games, bool))

        self._threads = threads
        self._shares = list(pairwise(n_games * k // n_threads for k in range(n_threads + 1)))
        self.restart(np.ones(n_games, bool))

    def __len__(self) -> int:
        return len(self.states)

    def restart(self, is_chosen: np.ndarray) -> None:
        self.step(np.where(is_chosen, kernels.RESTART, kernels.STAY))

    def step(self, numbers: np.ndarray, penalty: float = 1) -> None:
        """Make a move in each game. A third strike takes back the share `penalty` of the score."""
        with self.stepping(numbers, penalty):
            pass

    def stepping(self, numbers: np.ndarray, penalty: float = 1) -> AbstractContextManager[None]:
        """As `step`, while the block runs. The block must leave these games alone."""
        return self._running(lambda start, stop: self._advance(start, stop, numbers, penalty))

    def stepping_copies(
        self, real: "Games", beliefs: np.ndarray, numbers: np.ndarray, penalty: float = 1
    ) -> AbstractContextManager[None]:
        """As `stepping`, after becoming a copy of `real` with each mover's hand drawn again.

        beliefs: the factors of `drawing.redraw` for each game, or one set for all.
        """

        def run(start: int, stop: int) -> None:
            kernels.redraw_each(
                start, stop, real.states, real._histories, beliefs,
                self.states, self._histories, self._tallies,
            )  # fmt: skip
            self._advance(start, stop, numbers, penalty)

        return self._running(run)

    def literal_weights(self, weights: np.ndarray) -> None:
        """Fill `weights[game, slot, identity]` with the copies that may lie in the mover's slot."""
        with self._running(partial(kernels.count_each, states=self.states, weights=weights)):
            pass

    def take_scores(self) -> tuple[float, float]:
        """The mean score and cards played of the games that have ended since the last call."""
        names = ["n_ended", "score", "n_played"]
        n_ended, score, n_played = (int(self._tallies[name].sum()) for name in names)
        self._tallies[names] = 0
        return (score / n_ended, n_played / n_ended) if n_ended else (np.nan, np.nan)

    def _advance(self, start: int, stop: int, numbers: np.ndarray, penalty: float) -> None:
        kernels.advance_each(
            start, stop, self.states, self._histories, self._tallies, _BLANK, _MOVES,
            numbers, float(penalty),
            self.inputs, self.legal, self.hands, self.rewards, self.has_ended,
        )  # fmt: skip

    @contextmanager
    def _running(self, run: Callable[[int, int], None]) -> Iterator[None]:
        jobs = [self._threads.submit(run, *share) for share in self._shares]
        yield
        for job in jobs:
            job.result()


_BLANK, _MOVES = blank_state(STANDARD), move_table(N_PLAYERS)
