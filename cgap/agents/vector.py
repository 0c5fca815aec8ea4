"""Trained policies, which take the Hanabi Learning Environment's vectors in batches."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

import numpy as np

from cgap.agents.seats import BatchAgent, Seat, SeatContext, Traits
from cgap.base.errors import CgapError


@dataclass(eq=False)
class VectorPolicy(BatchAgent):
    """`fn(obs, legal)` gets float32 [batch, size] and bool [batch, moves], and returns a move
    number for each row. A row is one seat of one game, from its first turn to its last.

    initial_state: with it, the call is `moves, state = fn(obs, legal, state)`. It is one row's
        state (an array, or tuples and dicts of them), or a function from the batch's size to the
        whole batch's state.
    every_turn: call `fn` on the other seats' turns too, with no move legal, for its state alone.
    encoding: "jaxmarl" gives JaxMARL's observation, and its no-op as a last column of `legal`.
    """

    fn: Callable[..., Any]
    name: str | None = None
    initial_state: Any = None
    _: KW_ONLY
    every_turn: bool = False
    encoding: Literal["hle", "jaxmarl"] = "hle"
    _sees_other_observation = False

    def __post_init__(self) -> None:
        if not callable(self.fn):
            raise CgapError(f"a VectorPolicy takes a function first, not {self.fn!r:.80}")
        if self.encoding not in ("hle", "jaxmarl"):
            raise CgapError(f"the encoding is 'hle' or 'jaxmarl', not {self.encoding!r}")
        self.__name__ = getattr(self.fn, "__name__", type(self.fn).__name__)

    def traits(self) -> Traits:
        return replace(super().traits(), may_remember=self.initial_state is not None)

    def sit(self, context: SeatContext) -> Seat:
        return _VectorSeat(self, context)

    def with_other_observation(self) -> "VectorPolicy":
        """A copy that gets the other encoding's `obs`. `legal` keeps the shape that `fn` takes."""
        other = copy.copy(self)
        other._sees_other_observation = True
        return other


class _VectorSeat(Seat):
    def __init__(self, policy: VectorPolicy, context: SeatContext) -> None:
        self._policy, self._environment, self._seat = policy, context.environment, context.seat
        self._n_rows = len(context.games)
        self._state = first = policy.initial_state
        if first is not None:
            self._state = first(self._n_rows) if callable(first) else _tiled(first, self._n_rows)

    def choose(self) -> np.ndarray:
        numbers = np.asarray(self._call())
        if numbers.shape != (self._n_rows,) or numbers.dtype.kind not in "iu":
            raise CgapError(
                f"must return a whole move number for each of its {self._n_rows} rows, "
                f"and returned {numbers.dtype} of shape {numbers.shape}"
            )
        return np.asarray(numbers[self._environment.live])

    def watch(self) -> None:
        if self._policy.every_turn:
            self._call()

    def _call(self) -> Any:
        environment, is_jaxmarl = self._environment, self._policy.encoding == "jaxmarl"
        is_weighted = is_jaxmarl != self._policy._sees_other_observation
        obs = environment.observe(self._seat, is_weighted=is_weighted)
        legal = environment.legal_moves(self._seat)
        if is_jaxmarl:
            legal = np.column_stack([legal, ~legal.any(axis=1)])
        if len(obs) < self._n_rows:
            # A finished game's row repeats a live one. So the state needs no slicing, whatever its
            # layout, and a jitted function is compiled once.
            rows = np.zeros(self._n_rows, np.intp)
            rows[environment.live] = range(len(obs))
            obs, legal = obs[rows], legal[rows]
        if self._policy.initial_state is None:
            return self._policy.fn(obs, legal)
        answer = self._policy.fn(obs, legal, self._state)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise CgapError("has an initial_state, so it must return (moves, state)")
        numbers, self._state = answer
        return numbers


def _tiled(state: Any, n_rows: int) -> Any:
    if isinstance(state, Mapping):
        return {key: _tiled(part, n_rows) for key, part in state.items()}
    if isinstance(state, tuple | list) and not all(map(np.isscalar, state)):
        return getattr(state, "_make", type(state))(_tiled(part, n_rows) for part in state)
    # Indexing copies, and keeps an array in its own framework.
    array = state if hasattr(state, "shape") else np.asarray(state)
    return array[None][np.zeros(n_rows, np.intp)]
