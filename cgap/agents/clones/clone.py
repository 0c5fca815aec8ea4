"""A fitted clone: how it plays, and its file."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open
from scipy.special import log_softmax

from cgap.agents.clones import network
from cgap.agents.clones.decisions import FeatureTracker, MoveFeatures
from cgap.agents.clones.familiarity import Familiarity
from cgap.agents.names import PROXY
from cgap.agents.seats import BatchAgent, Seat, SeatContext
from cgap.base.errors import CgapError
from cgap.base.output import replacing
from cgap.hanabi.game import hash64
from cgap.hanabi.numbering import LONGEST_GAME

PROXY_FILE = Path(__file__).with_name(f"{PROXY}.safetensors")
# Any change to the features or the network needs a new one.
_FORMAT = "cgap-clone-1"
_ROWS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Clone(BatchAgent):
    """Draws a style (a learned vector for a kind of player) per game, then samples its moves."""

    n_players: int
    weights: network.Weights
    styles: np.ndarray
    style_shares: np.ndarray
    familiarity: Familiarity
    temperature: float = 1.0
    name: str = "clone"
    provenance: dict[str, Any] = field(default_factory=dict)

    def sit(self, context: SeatContext) -> Seat:
        return _CloneSeat(self, context)

    def check_table_size(self, n_players: int) -> None:
        if n_players != self.n_players:
            raise CgapError(f"{self.name} plays games of {self.n_players} players, not {n_players}")

    def log_chances(self, seen: MoveFeatures, styles: np.ndarray, temperature: float = 1) -> Any:
        """The log-probability of each move. `styles` has a style's index for each decision."""
        blocks = (slice(at, at + _ROWS_AT_ONCE) for at in range(0, len(styles), _ROWS_AT_ONCE))
        scores = [
            network.scores(self.weights, seen.take(rows), self.styles[styles[rows]])
            for rows in blocks
        ]
        return log_softmax(np.concatenate(scores).astype(float) / temperature, axis=1)

    @property
    def digest(self) -> str:
        """Equal for clones that play alike."""
        content = safetensors.numpy.save(self._tensors()) + repr(self.temperature).encode()
        return f"{hash64(content) >> 32:08x}"

    def _tensors(self) -> dict[str, np.ndarray]:
        named = self.weights | self.familiarity._asdict()
        named |= {"styles": self.styles, "style_shares": self.style_shares}
        return {name: np.ascontiguousarray(values, np.float32) for name, values in named.items()}

    def save(self, path: Path) -> None:
        facts = {"n_players": self.n_players, "temperature": self.temperature}
        # A single entry, because safetensors writes several in no fixed order.
        metadata = {_FORMAT: json.dumps(facts | {"provenance": self.provenance})}
        with replacing(path) as draft:
            draft.write_bytes(safetensors.numpy.save(self._tensors(), metadata))

    @classmethod
    def load(cls, path: Path, name: str | None = None) -> Self:
        if not path.is_file():
            raise CgapError(f"there is no clone at {path}. `cgap clone` makes one")
        try:
            with safe_open(path, "numpy") as file:
                facts = json.loads((file.metadata() or {})[_FORMAT])
                weights = {key: file.get_tensor(key) for key in network.SHAPES}
                styles, shares = file.get_tensor("styles"), file.get_tensor("style_shares")
                familiarity = Familiarity(*map(file.get_tensor, Familiarity._fields))
        except (SafetensorError, KeyError, ValueError) as error:
            raise CgapError(f"{path} was not made by this version of `cgap clone`") from error
        parts = {"styles": styles, "style_shares": shares, "familiarity": familiarity}
        return cls(weights=weights, name=name or f"clone-{path.stem}", **parts, **facts)


@cache
def human_proxy() -> Clone:
    return Clone.load(PROXY_FILE, PROXY)


class _CloneSeat(Seat):
    def __init__(self, clone: Clone, context: SeatContext) -> None:
        self._clone, self._environment = clone, context.environment
        self._tracker = FeatureTracker(context.environment)
        # A generator of its own for each game, so that a game is the same in any batch.
        seeds = context.agent_states[:, context.seat]["rng_state"].tolist()
        self._draws = np.array([np.random.default_rng(s).random(LONGEST_GAME + 1) for s in seeds])
        self._styles = _sample(clone.style_shares[None], self._draws[:, -1])

    def watch(self) -> None:
        self._tracker.before_move()

    def choose(self) -> np.ndarray:
        self._tracker.before_move()
        clone, live = self._clone, self._environment.live
        logs = clone.log_chances(self._tracker.decisions(), self._styles[live], clone.temperature)
        return _sample(np.exp(logs), self._draws[live, self._environment.turn])

    def notice(self, games: np.ndarray, numbers: np.ndarray) -> None:
        self._tracker.after_move(games, numbers)


def _sample(chances: np.ndarray, draws: np.ndarray) -> np.ndarray:
    bounds = chances.cumsum(axis=1, dtype=float)
    return np.asarray((bounds <= draws[:, None] * bounds[:, -1:]).sum(axis=1))
