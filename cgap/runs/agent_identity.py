"""Keep two agents from sharing one name in a dataset, by playing its stored games again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb

from cgap.agents.names import UNCHANGING_AGENTS
from cgap.agents.player import HOW_TO_RENAME, Player
from cgap.agents.schedule import LARGEST_BATCH, Schedule
from cgap.analysis.opening import open_database
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import Row, rows_of
from cgap.derive.items import Rejected
from cgap.store.lake import Manifest
from cgap.store.writer import Writer

_RUNS_REPLAYED, _GAMES_REPLAYED = 4, 20
_ADVICE = f"Use another dataset or another name. {HOW_TO_RENAME}"


class IdentityCheck:
    """Whether a schedule's agents are those whose games a dataset has under the same names."""

    def __init__(self, dataset: str, schedule: Schedule) -> None:
        self._dataset, self._n_players = dataset, len(schedule.teams[0])
        self._players = {player.name: player for team in schedule.teams for player in team}
        self._names = [name for name in self._players if name not in UNCHANGING_AGENTS]
        self._stored: list[Row] = []

    def before_playing(self, store: Path, manifest: Manifest) -> None:
        if self._is_needed(manifest):
            with open_database(store) as connection:
                self._replay_stored_games(connection)

    @contextmanager
    def around_publishing(self, writer: Writer) -> Iterator[None]:
        """Another command may have stored games under these names while the new ones played."""
        if is_needed := self._is_needed(writer.manifest):
            self._replay_stored_games(writer.draft().connection)
        yield
        if is_needed:
            self._check_new_games(writer.draft().connection)

    def _is_needed(self, manifest: Manifest) -> bool:
        has_earlier_games = any(shard.dataset == self._dataset for shard in manifest.shards)
        return has_earlier_games and bool(self._names)

    def _replay_stored_games(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Replay a few runs for each name, among those that this check has not yet seen."""
        seen, self._stored = self._stored, self._runs(connection)
        unseen = [run for run in self._stored if run not in seen]
        replayable = [run for run in unseen if self._team(run)]
        chosen = []
        for name in self._names:
            its_runs = [run for run in replayable if name in run["team"]]
            if not its_runs and any(name in run["team"] for run in unseen):
                raise CgapError(
                    f"{self._dataset} has games of {name} that cannot be played again, so this "
                    f"may be another agent. {_ADVICE}"
                )
            chosen += its_runs[:_RUNS_REPLAYED]
        for run in (run for run in replayable if run in chosen):
            self._replay(run)

    def _check_new_games(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Catch an edit that the replay missed: a new game that differs from one with its seed."""
        before = {(*run["team"], run["seed"]): run["n_repeated"] for run in self._stored}
        for run in self._runs(connection):
            team = self._team(run)
            # A policy that samples draws other numbers for a game in a batch of another size.
            is_repeatable = not all(player.traits.takes_whole_batches for player in team)
            if is_repeatable and run["n_repeated"] > before.get((*run["team"], run["seed"]), 0):
                raise self._changed(team)

    def _runs(self, connection: duckdb.DuckDBPyConnection) -> list[Row]:
        query = query_text("simulated_runs")
        runs = rows_of(connection, query, self._dataset, self._names, LARGEST_BATCH)
        return [run for run in runs if len(run["team"]) == self._n_players]

    def _team(self, run: Row) -> list[Player]:
        """Empty if the run cannot be played again."""
        if run["seed"] is None or not self._players.keys() >= set(run["team"]):
            return []
        return [self._players[name] for name in run["team"]]

    def _replay(self, run: Row) -> None:
        team, stored = self._team(run), set(run["first_fingerprints"] or ())
        match = next(Schedule([team], run["n_games"], run["seed"]).matches())
        if not all(player.traits.takes_whole_batches for player in team):
            match = replace(match, numbers=match.numbers[:_GAMES_REPLAYED])
        for game in match():
            if isinstance(game, Rejected):
                raise CgapError(str(game))
            if game.fingerprint(self._dataset) not in stored:
                raise self._changed(team)

    def _changed(self, team: Sequence[Player]) -> CgapError:
        names = " or ".join(dict.fromkeys(p.name for p in team if p.name in self._names))
        return CgapError(
            f"{names} does not play as it did in its games in {self._dataset}: it has changed, or "
            f"it draws random numbers that cgap does not seed. Nothing was stored. {_ADVICE}"
        )
