"""Let an agent play with itself on the same decks under each probe.

The games are not stored, since they would pass for the agent's own.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from cgap.agents.player import Player
from cgap.agents.probes import MIRROR, MIRRORED_HISTORY, NONE, RECOLOUR
from cgap.agents.schedule import Schedule, teams_of
from cgap.base.errors import CgapError
from cgap.base.sql import Row
from cgap.derive.batch import Batch, to_table
from cgap.derive.items import Rejected
from cgap.derive.rows import from_games
from cgap.hanabi.game import Game
from cgap.hanabi.kernels.engine import STRIKEOUT
from cgap.stats.probes import FALLS, HOLDS, DeckSums, estimates

# A stopped game's reason starts with "the agent NAME".
_FAILED = "not applicable: under a mirror {}"
_TRACKS = (
    "not applicable: it follows its partner's slots from move to move, "
    "and loses its way when they are mirrored"
)


class _Stopped(CgapError):
    def __init__(self, reject: Rejected, probe: str) -> None:
        super().__init__(f"under the probe {probe}: {reject}")
        self.reason = reject.reason


def probe_rows(player: Player, n_games: int, seed: int, n_players: int) -> Iterator[Row]:
    """A row for each probe, played as it is asked for. The first is for the unchanged games."""
    schedule = Schedule(teams_of([player], [player], n_players), n_games, seed)
    unchanged = _play(schedule, NONE)
    first = estimates(unchanged)

    def labelled(probe: str, row: Row, note: str | None = None) -> Row:
        return {"agent": player.name, "probe": probe, **dict.fromkeys(first), **row, "note": note}

    yield labelled(NONE, first)
    yield labelled(RECOLOUR, estimates(_play(schedule, RECOLOUR), unchanged))
    try:
        mirrored = estimates(_play(schedule, MIRROR), unchanged)
        is_lost = _loses_its_way(schedule, mirrored, unchanged)
    except _Stopped as stop:
        # A language model is shown the whole table each turn. What stops it is its endpoint.
        if not player.traits.is_timed:
            raise
        yield labelled(MIRROR, {}, _FAILED.format(stop.reason))
    else:
        yield labelled(MIRROR, {}, _TRACKS) if is_lost else labelled(MIRROR, mirrored)


def _loses_its_way(schedule: Schedule, mirrored: Row, unchanged: DeckSums) -> bool:
    """Whether what it lost under the mirror may be its bookkeeping, and not its conventions."""
    (player,) = schedule.players
    if player.is_built_in or not player.traits.may_remember:
        return False
    if mirrored["gap_verdict"] == mirrored["score_verdict"] == HOLDS:
        return False
    control = estimates(_play(schedule, MIRRORED_HISTORY), unchanged)
    has_gap = unchanged.gaps.sum() > 0
    return FALLS in (control["score_verdict"], has_gap and control["gap_verdict"])


def _play(schedule: Schedule, probe: str) -> DeckSums:
    parts = []
    with tqdm(desc=probe, total=schedule.total, unit=" games", disable=None, leave=False) as bar:
        for match in schedule.matches():
            games = []
            for outcome in replace(match, probe=probe)():
                if isinstance(outcome, Rejected):
                    raise _Stopped(outcome, probe)
                games.append(outcome)
                bar.update()
            parts.append(_sums(games))
    return DeckSums(*map(np.concatenate, zip(*parts, strict=True)))


def _sums(games: list[Game]) -> DeckSums:
    """From the real games, as a store would have them."""
    batch = Batch(to_table(games, range(len(games))))
    plays = from_games(batch, key="")["plays"]
    game, p_loss, is_loss = (plays[name].to_numpy() for name in ("game", "p_loss", "is_loss"))
    return DeckSums(
        np.bincount(game, p_loss - is_loss, len(games)),
        np.bincount(game, minlength=len(games)),
        batch.outcomes["score"],
        batch.outcomes["end_reason"] == STRIKEOUT,
    )
