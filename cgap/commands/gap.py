"""The gap, with a bootstrap interval, for any grouping of plays or of a user's own decisions."""

from collections.abc import Sequence

import pyarrow as pa

from cgap.analysis.opening import open_for_analysis
from cgap.analysis.selection.decisions import Decisions, select_decisions
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.relations import find_column
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.base.sql import identifier
from cgap.stats.intervals import gap_intervals

KEPT_APART = ("dataset", "n_players", "variant")
_CLUSTERS = {"play": None, "game": "game_id", "player": "player", "deck": "deck_id"}


def gap(
    by: Sequence[str] = (),
    *,
    where: str | None = None,
    cluster: str | None = None,
    measure: str = "play",
    join: str | None = None,
    on: Sequence[str] = (),
    pool: bool = False,
    decisions: Decisions | None = None,
    seed: int = 0,
    store: StrPath | None = None,
) -> pa.Table:
    """Predicted minus observed failure rate, for each group.

    by:        columns to group by. Datasets, player counts and variants stay apart unless `pool`.
    cluster:   what to resample: "play", "game" (the default), "player" or "deck".
    measure:   "play", "discard" (the discard gap) or "hint" (the hint signal).
    join, on:  an added table whose columns `by` and `where` may use, and the columns to match.
    decisions: an added table to measure in place of Hanabi moves; `cluster` is then its column.
    """
    by = [by] if isinstance(by, str) else list(by)
    if decisions and (join or on or measure != "play"):
        raise CgapError("--join, --on and --measure are for Hanabi moves, not for --table")
    if on and not join:
        raise CgapError("--on goes with --join")
    with open_for_analysis(store) as connection:
        if decisions:
            relation = select_decisions(connection, decisions, cluster, where)
            unit = f"values of {cluster}" if cluster else "rows"
            key = cluster and identifier(find_column(connection, relation, cluster))
            person = "null"
        else:
            cluster = cluster or "game"
            if cluster not in _CLUSTERS:
                raise CgapError(f"--cluster is one of {', '.join(_CLUSTERS)}, not {cluster!r}")
            relation = select_moves(connection, measure, where, join, on)
            by = by if pool else [*KEPT_APART, *(by or ("setting", "actor_kind"))]
            unit, key = f"{cluster}s", _CLUSTERS[cluster]
            person = "case when actor_kind = 'human' then player end"
        columns = list(dict.fromkeys(find_column(connection, relation, name) for name in by))
        rows = gap_intervals(connection, relation, columns, key, unit, person=person, seed=seed)
    if not rows:
        raise CgapError("no counted move fits. Truncated games and screened seats never count.")
    return pa.Table.from_pylist(rows)
