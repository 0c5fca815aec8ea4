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
from cgap.analysis.shared_gap import SMALL_GAP
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import Row
from cgap.derive.batch import Batch, to_table
from cgap.derive.items import Rejected
from cgap.derive.rows import from_games
from cgap.hanabi.game import Game
from cgap.hanabi.kernels.engine import STRIKEOUT
from cgap.stats.probes import FALLS, HOLDS, DeckSums, estimates

BASELINE = "offbelief-1"
# The most decks for a card, which must be quick: for agents that move in batches, and for others.
_CARD_DECKS, _SLOW_CARD_DECKS = 100, 40
# A stopped game's reason starts with "the agent NAME".
_FAILED = "not applicable: under it, {}"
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

    def under(probe: str) -> Row:
        row = estimates(_play(schedule, probe), unchanged)
        return row if _has_gap(first) else row | {"gap_verdict": None}

    yield labelled(NONE, first)
    yield labelled(RECOLOUR, under(RECOLOUR))
    try:
        mirrored = under(MIRROR)
        # An agent that tracks its partner's slots loses under a mirror, whatever its conventions.
        is_lost = (
            player.has_user_code
            and player.traits.may_remember
            and _verdicts(mirrored) != {HOLDS}
            and FALLS in _verdicts(under(MIRRORED_HISTORY))
        )
    except _Stopped as stop:
        # A language model is shown the whole table each turn. What stops it is its endpoint.
        if not player.traits.is_timed:
            raise
        yield labelled(MIRROR, {}, _FAILED.format(stop.reason))
    else:
        yield labelled(MIRROR, {}, _TRACKS) if is_lost else labelled(MIRROR, mirrored)


def probes_for_card(player: Player, n_games: int, seed: int, n_players: int) -> list[Row]:
    """No rows for a language model, whose moves are paid for, or for an agent without a gap."""
    if not player.traits.is_timed:
        return []
    most = _CARD_DECKS if player.traits.takes_whole_batches else _SLOW_CARD_DECKS
    rows = probe_rows(player, min(n_games, most), seed, n_players)
    try:
        return [first, *rows] if _has_gap(first := next(rows)) else []
    except _Stopped as stop:
        warn(f"the card leaves out the probes. It stopped {stop}")
        return []


def _has_gap(row: Row) -> bool:
    return row["ci_low"] is not None and row["ci_low"] > 0 and row["gap"] >= SMALL_GAP


def _verdicts(row: Row) -> set[str]:
    return {row["gap_verdict"], row["score_verdict"]} - {None}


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
