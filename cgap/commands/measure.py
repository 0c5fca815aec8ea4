"""Measure games that are still arrays, with no store: for a training loop."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pyarrow as pa

from cgap.base.attrition import needs_bounds
from cgap.base.errors import CgapError
from cgap.base.measures import DISCARD, HINT, PLAY
from cgap.base.words import count
from cgap.derive.batch import Batch, to_table
from cgap.derive.rows import from_games
from cgap.hanabi.environment import Environment, IllegalMove
from cgap.hanabi.game import AGENT, Game
from cgap.hanabi.numbering import count_moves
from cgap.reports.contents import studies
from cgap.reports.results import Result
from cgap.stats.intervals import intervals_over_units

_PADDING, _PERFECT_SCORE = -1, 25
_PLAY_COLUMNS = (
    "game", "turn", "seat", "slot", "suit", "rank", "n_hints", "lives", "tokens", "deck_left",
    "cue", "p_loss", "p_loss_per_card", "is_loss",
)  # fmt: skip
# In the order of Measurement's fields. Each reads plain columns of the table of its moves.
_MEASURES = (PLAY, DISCARD, HINT)


@dataclass(repr=False)
class Measurement(Result):
    """The measures of the given games. Intervals are 95% over decks; None means too little data."""

    gap: float | None
    ci_low: float | None
    ci_high: float | None
    discard_gap: float | None
    discard_ci_low: float | None
    discard_ci_high: float | None
    hint_signal: float | None
    signal_ci_low: float | None
    signal_ci_high: float | None
    mean_p: float | None
    loss_rate: float | None
    # Of the finished games, and None if over 5% of the games were cut short.
    score: float | None
    score_lenient: float | None
    # The mean strict score if the unfinished games all struck out, and if they were all perfect.
    score_bound_low: float
    score_bound_high: float
    n_plays: int
    n_games: int
    n_unfinished: int
    # Moves after the end of their game, such as those of an environment that resets itself.
    n_dropped_moves: int
    plays: pa.Table

    def __post_init__(self) -> None:
        rows = [
            {"measure": name, "estimate": getattr(self, name)}
            | {end: getattr(self, prefix + end) for end in ("ci_low", "ci_high")}
            for name, prefix in (
                ("gap", ""),
                ("discard_gap", "discard_"),
                ("hint_signal", "signal_"),
            )
        ]
        notes = [f"{self.n_plays:,} plays in {self.n_games:,} games, with decks as units."]
        if self.n_unfinished:
            notes.append(
                f"This covers {count(self.n_unfinished, 'game')} cut short. Played to the end, the "
                f"mean score would lie between {self.score_bound_low:.1f} and "
                f"{self.score_bound_high:.1f}."
            )
        super().__init__(rows, studies.MEASURED, notes)

    def numbers(self) -> dict[str, float | None]:
        """Every field but `plays`, for a logger or a row of a table."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name != "plays"}


def measure(decks: Any, moves: Any, n_players: int = 2) -> Measurement:
    """Measure standard games given as numpy, JAX or PyTorch arrays or as lists, with no store.

    decks: shape `[games, 50]`. Each card is 5 * suit + rank - 1, and the top card is first.
    moves: shape `[games, turns]`, in the Hanabi Learning Environment's move numbers, padded with
           -1 or with JaxMARL's no-op.
    """
    environment = Environment(_whole_numbers(decks, "decks"), n_players)
    n_given = _play(environment, _whole_numbers(moves, "moves"))
    players: list[str | None] = [None] * environment.n_players
    kinds = [AGENT] * environment.n_players
    games = [
        Game(source="", source_id="", deck=deck.tobytes(), moves=made, players=players, kinds=kinds)
        for deck, made in zip(environment.decks, environment.moves(), strict=True)
    ]
    tables = from_games(Batch(to_table(games, range(len(games)))), key="")
    plays, finished = tables["plays"], tables["games"].filter(tables["games"]["is_completed"])
    n_unfinished, total = len(games) - len(finished), int(finished["score"].to_numpy().sum())
    # Stopping at a fixed turn lets only short games finish, and those are the strike-outs. So the
    # share cut short is judged against a run in which no game is.
    has_score = not needs_bounds([n_unfinished / len(games), 0])
    gap, discard_gap, signal = _gaps(tables)
    return Measurement(
        *gap,
        *discard_gap,
        *signal,
        mean_p=_mean(plays["p_loss"]),
        loss_rate=_mean(plays["is_loss"]),
        score=_mean(finished["score"]) if has_score else None,
        score_lenient=_mean(finished["score_lenient"]) if has_score else None,
        score_bound_low=total / len(games),
        score_bound_high=(total + _PERFECT_SCORE * n_unfinished) / len(games),
        n_plays=len(plays),
        n_games=len(games),
        n_unfinished=n_unfinished,
        n_dropped_moves=n_given - int(environment.states["turn"].sum()),
        plays=plays.select(_PLAY_COLUMNS),
    )


def _whole_numbers(given: Any, name: str) -> np.ndarray:
    """As one array of integers. Rows of a list may differ in length, and are padded."""
    try:
        if isinstance(given, list | tuple):
            rows = list(map(_on_host, given))
            values = np.full((len(rows), max(map(len, rows), default=0)), float(_PADDING))
            for place, row in enumerate(rows):
                values[place, : len(row)] = row
        else:
            values = _on_host(given)
        with np.errstate(invalid="ignore"):
            whole = values.astype(np.int64)
    except (TypeError, ValueError) as error:
        raise CgapError(f"{name} must have a row of numbers for each game ({error})") from error
    if values.ndim != 2 or not len(values):
        raise CgapError(f"{name} must have a row for each game, but its shape is {values.shape}")
    for game, place in np.argwhere(whole != values):
        raise CgapError(f"{name}[{game}][{place}] is {values[game, place]}, not a whole number")
    return whole


def _on_host(array: Any) -> np.ndarray:
    return np.asarray(array.cpu() if hasattr(array, "cpu") else array)


def _play(environment: Environment, moves: np.ndarray) -> int:
    """Make the moves, and return how many were given."""
    if len(moves) != len(environment.decks):
        raise CgapError(
            f"there are {len(environment.decks)} decks, but moves has the shape {moves.shape}; "
            "it must be (games, turns)"
        )
    is_move = (moves != _PADDING) & (moves != count_moves(environment.n_players))
    lengths = np.logical_and.accumulate(is_move, axis=1).sum(axis=1)
    for turn, numbers in enumerate(np.ascontiguousarray(moves.T)):
        environment.stop(np.flatnonzero(lengths == turn))
        if not len(environment.live):
            break
        environment.step(numbers[environment.live])
    n_given = is_move.sum(axis=1)
    is_cut = (n_given > lengths) & ~environment.is_over
    for game in np.flatnonzero(is_cut).tolist():
        turn = int(lengths[game])
        raise IllegalMove(game, turn, f"{moves[game, turn]} is padding, but moves follow it")
    return int(n_given.sum())


def _gaps(tables: dict[str, pa.Table]) -> list[tuple[Any, Any, Any]]:
    """For each of _MEASURES, its estimate and interval. Games on one deck are one unit."""
    games, totals, sizes = tables["games"], [], []
    decks, deck_of = np.unique(games["deck_id"].to_numpy(), return_inverse=True)
    for one in _MEASURES:
        assert one.predicted
        game, predicted, observed = (
            tables[one.plural][name].to_numpy()
            for name in ("game", one.predicted.sql, one.observed.sql)
        )
        totals.append(np.bincount(deck_of[game], predicted - observed, len(decks)))
        sizes.append(np.bincount(deck_of[game], minlength=len(decks)))
    rows = intervals_over_units(np.arange(len(_MEASURES))[:, None], totals, sizes).to_pylist()
    found = {row["study"]: (row["estimate"], row["ci_low"], row["ci_high"]) for row in rows}
    return [found.get(study, (None, None, None)) for study in range(len(_MEASURES))]


def _mean(values: pa.ChunkedArray) -> float | None:
    return float(values.to_numpy().mean()) if len(values) else None
