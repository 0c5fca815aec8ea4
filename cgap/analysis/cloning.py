"""The stored seats that a clone learns from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import duckdb
import numpy as np

from cgap.agents.clones.decisions import RecordedSeat
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import create_view, equal_to, named, rows_of, select
from cgap.base.words import count
from cgap.hanabi.environment.recorded import NotStandard, turns_of
from cgap.hanabi.game import AGENT, STANDARD_VARIANT
from cgap.store.games import stored_games
from cgap.store.lake import Lake

# About 100,000 moves. A fit has no time for more, and their features take 0.2 to 0.7 GB.
MOST_SEATS = 4000
_COLUMNS = ("fingerprint", "seat", "n_players", "actor_kind", "player", "partner")


@dataclass
class SeatsToClone:
    dataset: str
    actor: str
    where: Sequence[str] = ()
    # What `examples` left out, and why.
    notes: list[str] = field(default_factory=list)

    def examples(
        self, connection: duckdb.DuckDBPyConnection, lake: Lake, seed: int = 0
    ) -> list[RecordedSeat]:
        """The seats to learn from, in an order that depends on the games alone."""
        seats = self._seats(connection)
        if len(seats["seat"]) > MOST_SEATS:
            self.notes.append(f"drew {MOST_SEATS:,} of {len(seats['seat']):,} seats at random")
            drawn = np.random.default_rng(seed).choice(len(seats["seat"]), MOST_SEATS, False)
            seats = {name: values[np.sort(drawn)] for name, values in seats.items()}
        games = stored_games(lake, self.dataset, seats["fingerprint"].tolist())
        left_out: Counter[str] = Counter()
        for fingerprint, game in list(games.items()):
            try:
                turns_of(game)
            except NotStandard as reason:
                left_out[str(reason)] += 1
                del games[fingerprint]
        self.notes += [f"left out {count(n, 'game')} with {x}" for x, n in left_out.items()]
        rows = zip(*(seats[name].tolist() for name in _COLUMNS), strict=True)
        examples = [
            RecordedSeat(games[fingerprint], seat, None if kind == AGENT else player, partner)
            for fingerprint, seat, _, kind, player, partner in rows
            if fingerprint in games
        ]
        if not examples:
            raise CgapError("; ".join(["there is no standard game to clone from", *self.notes]))
        return examples

    def _seats(self, connection: duckdb.DuckDBPyConnection) -> dict[str, np.ndarray]:
        existing_datasets(connection, [self.dataset])
        seats = create_view(connection, "cgap_seats", query_text("seats_to_clone"))
        in_dataset = equal_to({"dataset": self.dataset})
        query = select(seats, named(["actor"]), [in_dataset], is_distinct=True)
        actors = sorted(row["actor"] for row in rows_of(connection, query))
        if self.actor not in actors:
            raise CgapError(
                f"{self.dataset} has no counted game of the actor {self.actor!r}. "
                f"Its actors: {', '.join(actors) or 'none'}"
            )
        conditions = [in_dataset, equal_to({"actor": self.actor}), *self.where]
        query = select(seats, named([*_COLUMNS, "variant", "is_replayed"]), conditions)
        found = connection.sql(query).order("fingerprint, seat").fetchnumpy()
        is_usable = (found["variant"] == STANDARD_VARIANT) & found["is_replayed"]
        if n_unusable := len(set(found["fingerprint"][~is_usable])):
            self.notes.append(
                f"left out {count(n_unusable, 'game')} of other variants or with no deck"
            )
        if len(sizes := sorted(set(found["n_players"][is_usable].tolist()))) > 1:
            raise CgapError(
                f"these games have {' or '.join(map(str, sizes))} players, and a clone plays at "
                f'one table size. Choose it: --where "n_players = {sizes[0]}"'
            )
        return {name: found[name][is_usable] for name in _COLUMNS}
