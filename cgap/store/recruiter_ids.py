"""Let a sheet that knows people by their recruiter's id join a hosted study's games.

The games have random names, and the ids are kept out of the lake. So when a sheet is added, its ids
are replaced by those names.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import rows_of
from cgap.base.study_file import Study
from cgap.base.words import count, listing
from cgap.store import links
from cgap.store.hosted import Recruits, read_recruits
from cgap.store.privacy import with_column
from cgap.store.traces import is_numbered


def with_player_names(
    rows: pa.Table, name: str, store: Path, study: Study | None, catalog: duckdb.DuckDBPyConnection
) -> pa.Table:
    """`rows` will be the table `name`. With `study`, only that study's ids are replaced."""
    hosted = [one for one in read_recruits(store) if not study or one.dataset in study.datasets]
    if not hosted:
        return rows
    tables = study.tables if study else ()
    keys = [table.on.get("player", "").lower() for table in tables if table.name == name]
    for column in (field.name for field in rows.schema if links.may_hold_ids(field.type)):
        cells = links.as_text(rows[column])
        texts = cells.unique().drop_null().to_pylist()
        players, datasets = dict[str, str](), list[str]()
        for recruits in hosted:
            is_named = column.lower() in (recruits.id_parameter.lower(), *keys)
            if found := _players_in(column, texts, recruits, is_named):
                datasets.append(recruits.dataset)
                if shared := sorted(found.keys() & players.keys()):
                    raise CgapError(
                        f"{shared[0]!r} in the column {column} took part in more than one of "
                        f"{listing(datasets)}. Say which study the table is for, with --study FILE"
                    )
                players |= found
        if players and not study:
            _check_not_logged(column, players, datasets, catalog)
        if players:
            names = [players.get(cell, cell) for cell in cells.to_pylist()]
            rows = with_column(rows, column, pa.array(names, pa.string()))
            n_people = count(len(set(players.values())), "participant")
            warn(
                f"{column}: replaced the ids of {n_people} of {listing(datasets)} by their "
                "`player` names, so that the table joins with their games."
            )
    return rows


def _check_not_logged(
    column: str,
    players: Mapping[str, str],
    hosted: Sequence[str],
    catalog: duckdb.DuckDBPyConnection,
) -> None:
    """Someone may have played under that very id in other logs, and the table be about those."""
    for row in rows_of(catalog, query_text("human_names")):
        if players.get(row["player"], row["player"]) != row["player"]:
            raise CgapError(
                f"{row['player']!r} in the column {column} played in {row['dataset']}, and took "
                f"part in {listing(hosted)}. Say which study the table is for, with --study FILE"
            )


def _players_in(
    column: str, texts: Sequence[str], recruits: Recruits, is_named: bool
) -> dict[str, str]:
    """The player of each id among a column's distinct texts, if it is a column of ids."""
    # Ids may have been typed by hand, and the server ignores their case too.
    by_id = {id.lower(): player for player, id in recruits.ids.items()}
    found = {text: by_id[key] for text in texts if (key := text.strip().lower()) in by_id}
    # A rating of 3 is not participant 3, nor is one remark "test" the person who gave that id.
    n_distinctive = sum(not is_numbered(text.strip()) for text in found)
    fewest = max(1 if links.is_id_header(column) else 2, min(len(texts), len(by_id)) / 4)
    return found if is_named or n_distinctive >= fewest else {}
