"""An actor's games, drawn from the store and split in two."""

from dataclasses import dataclass
from functools import cached_property
from statistics import mode

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cgap.base.definitions import GRAIN, query_text
from cgap.base.sql import Row, create_view, equal_to, rows_of, select
from cgap.derive.batch import Batch, to_games
from cgap.hanabi.conventions.cards import BEFORE_MOVE, CARD_ROW, describe_hands
from cgap.hanabi.conventions.conditions import Condition
from cgap.hanabi.game import COLOUR_HINT, RANK_HINT, Game
from cgap.hanabi.scenes import hint_label
from cgap.hanabi.variants import variant_named
from cgap.store.games import stored_rows
from cgap.store.lake import Lake

# The most games of an actor to search: for `cgap conventions`, and for pages, which must be quick.
USUAL_GAMES, QUICK_GAMES = 2000, 300


@dataclass(frozen=True)
class GameSampler:
    connection: duckdb.DuckDBPyConnection
    lake: Lake
    most_games: int = USUAL_GAMES

    def actors(
        self, dataset: str | None, actor: str | None = None, partner: str | None = None
    ) -> list[Row]:
        """The grain, `actor` and `n_games` of each group, and `partner` if one is given."""
        rows = rows_of(self.connection, query_text("convention_actors"), dataset, actor, partner)
        return [row | {"partner": partner} if partner else row for row in rows]

    def sample(self, group: Row) -> "Sample":
        key = {name: group[name] for name in (*GRAIN, "actor", "partner") if name in group}
        create_view(self.connection, "cgap_seats", select("counted_seats", where=[equal_to(key)]))
        drawn = self.connection.execute(query_text("convention_sample"), [self.most_games])
        games = drawn.to_arrow_table()
        # Limit the games per unit, or a few very active players would supply all the evidence.
        n_units = len(games["unit_id"].unique())
        most = max(len(games) // 40, 3 * len(games) // n_units)
        is_over = pc.greater(games["place_in_unit"], most)
        games = games.filter(pc.invert(is_over))
        return Sample(
            key,
            group["n_games"],
            most if pc.any(is_over).as_py() else None,
            self.replayed(group["dataset"], games["fingerprint"]),
            games["game_id"].to_numpy(),
            games["public_id"].to_numpy(),
            games["seats"].to_numpy(),
            games["unit_id"].to_numpy(),
        )

    def replayed(self, dataset: str, fingerprints: pa.ChunkedArray) -> Batch:
        found = stored_rows(self.lake, dataset, fingerprints.to_pylist())
        return Batch(found.take(pc.index_in(fingerprints, found["fingerprint"])))


@dataclass(frozen=True)
class Sample:
    # The grain and the actor.
    key: Row
    n_stored: int
    # The limit on games per independent unit; None if no unit exceeded it.
    most_per_unit: int | None
    batch: Batch
    # By game. Bit s of `seats` is set where the actor has seat s.
    game_ids: np.ndarray
    public_ids: np.ndarray
    seats: np.ndarray
    units: np.ndarray

    @cached_property
    def typical(self) -> Game:
        """A game from the commonest source, since sources have their own names for the suits."""
        sources = self.batch.games["source"].to_pylist()
        return to_games(self.batch.games.slice(sources.index(mode(sources)), 1))[0]

    @cached_property
    def hint_names(self) -> dict[Condition, str]:
        variant = variant_named(self.key["variant"])
        hints = [
            (COLOUR_HINT, Condition.COLOUR_0.value, n) for n in range(len(variant.hint_colours))
        ]
        hints += [(RANK_HINT, Condition.RANK_1 - 1, value) for value in variant.hint_ranks]
        return {
            Condition(first + value): hint_label(self.typical, kind, value)
            for kind, first, value in hints
        }

    @property
    def has_other_senders(self) -> bool:
        """Whether a hand that the actor hints is also hinted by someone else."""
        n_players = self.key["n_players"]
        return bool(n_players > 2 and (self.seats != (1 << n_players) - 1).any())

    @cached_property
    def is_held_out(self) -> np.ndarray:
        """By game. Whole units go to the half with fewer games so far, the largest first."""
        _, firsts, unit_of, sizes = np.unique(
            self.units, return_index=True, return_inverse=True, return_counts=True
        )
        is_held, lead = np.zeros(len(sizes), bool), 0
        for unit in np.lexsort((firsts, -sizes)):
            is_held[unit] = lead <= 0
            lead += sizes[unit] if is_held[unit] else -sizes[unit]
        return np.asarray(is_held[unit_of])

    def cards(self, moment: int) -> np.ndarray:
        return cards_of(self.batch, self.seats, moment)


def cards_of(batch: Batch, seats: np.ndarray, moment: int) -> np.ndarray:
    """A CARD_ROW for each card that is described at this moment of these seats' turns."""
    logs, outcomes = batch.logs, batch.outcomes
    n_hands = outcomes["n_hints"] * (logs["n_players"] - 1)
    room = (outcomes["n_turns"] if moment == BEFORE_MOVE else n_hands) @ logs["hand_size"]
    rows = np.zeros(room, CARD_ROW)
    n_turns = outcomes["n_turns"].copy()
    rows = rows[: describe_hands(*batch.arrays, n_turns, seats.copy(), moment, rows)]
    return rows.compress(~batch.is_fallback(rows["game"], rows["turn"]))
