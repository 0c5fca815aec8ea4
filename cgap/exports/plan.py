"""Decide what a replication package holds, and say so in words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb
import pyarrow as pa

from cgap.analysis.selection.joins import Join, counted_rows
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import GAME_NUMBER, Participants, find_participants
from cgap.base.errors import CgapError
from cgap.base.sql import columns_of, rows_of
from cgap.base.study_file import Study, StudyTable
from cgap.exports.tables import added_tables
from cgap.store import links
from cgap.store.lake import Lake
from cgap.store.package import LeavingTable
from cgap.store.privacy import WITHHELD, ExportOptions

STUDY_FILE = "study.toml"
# Of cgap's own columns, those that leave only if named.
_ON_REQUEST = ("file", "reason", "age", "played_at", "finished_at", "move_seconds", GAME_NUMBER)
# Those that have other values in a package, or none.
_DISGUISED = {*WITHHELD, "player", "alias", "team_id", "source_id", "game_id"} - {"age"}
_PART = r'(?:"[^"]+"|`[^`]+`|\w+)'
_COLUMN_OR_TEXT = re.compile(rf"'[^']*'|({_PART}(?:\.{_PART})*)")


@dataclass(frozen=True)
class Plan:
    # The study on the store, and as the package has it.
    original: Study
    study: Study
    tables: Mapping[str, LeavingTable]
    # With only cgap's own columns.
    asked: ExportOptions
    matches_files: bool

    @property
    def listed_exclusions(self) -> list[str]:
        """Those whose condition would give someone away, and which name seats instead."""
        pairs = self.study.exclusions.items()
        return [reason for reason, sql in pairs if sql != self.original.exclusions[reason]]


def plan_package(
    connection: duckdb.DuckDBPyConnection, lake: Lake, selection: Selection, asked: ExportOptions
) -> Plan:
    """It leaves the study's stand-ins for tables on the connection."""
    tables = added_tables(lake)
    named = {pair for name in asked.columns for pair in links.columns_called(tables, name)}
    own = [name.strip().lower() for name in asked.columns if not links.columns_called(tables, name)]
    if unknown := sorted(set(own) - set(_ON_REQUEST)):
        raise CgapError(f"no added table has a column {unknown[0]!r}; see `cgap describe TABLE`")
    study = selection.study or Study(Path(STUDY_FILE), ())
    study = replace(study, datasets=selection.datasets, person=selection.person, host={})
    given = links.keys_in(study.tables, asked.on)
    wanted = {table.name for table in study.tables} | {table for table, _ in named}
    if study.person and not selection.study:
        wanted |= {table for table, _ in links.columns_called(tables, study.person)}
    tables = {name: rows for name, rows in tables.items() if name in wanted}
    found = links.find_links(connection, tables, given, study.person)
    study = _with_tables(connection, study, found, asked.on)
    people = find_participants(
        connection, Selection(person=study.person, study=study, datasets=study.datasets)
    )

    known = _columns_known(people.joins)
    used = {*map(str.lower, study.by), *(c for model in study.models for c in _columns_in(model))}
    named |= {known[name] for name in used if name in known}
    own += [name for name in ("played_at", "move_seconds", GAME_NUMBER) if name in used - {*known}]
    # A key between two tables is a name, unless the user asks for its values.
    keys = [(item.partition("=")[0], item.partition("=")[2]) for item in given]
    for pairs in (
        [*links.columns_called(tables, a), *links.columns_called(tables, b)] for a, b in keys
    ):
        is_name = any(known.get(name.lower()) in pairs for name in people.name_columns)
        for table, column in pairs if named.intersection(pairs) and not is_name else ():
            if found[table].get(column) == links.LABEL:
                found[table][column] = links.PLAIN

    exclusions = {}
    for reason, condition in study.exclusions.items():
        columns = _columns_in(condition)
        theirs = {known[name] for name in columns if name in known}
        if columns & (_DISGUISED - {*own}) or any(
            found[table].get(column) in (*links.OF_PEOPLE, *links.OF_GAMES)
            or ((table, column) not in named and _tells_apart(tables[table][column]))
            for table, column in theirs
        ):
            exclusions[reason] = _seats_excluded(connection, people, reason)
        else:
            exclusions[reason], named = condition, named | theirs

    leaving = {}
    for name, rows in tables.items():
        join = next((join for join in people.joins if join.name == name), None)
        if not join and not links.identifies(found[name]):
            column = min(column for table, column in named if table == name)
            raise CgapError(
                f"{name}.{column} would leave without a key that joins it. Say which column is the "
                f"key, as in --on player={rows.column_names[0]}, or give --study."
            )
        if join and join.table.keep:
            counted = counted_rows(connection, join.table, join.keys.values())
            rows = connection.execute(f"from {counted}").to_arrow_table()
        leaving[name] = LeavingTable(rows, found[name], {c for table, c in named if table == name})
    packaged = replace(
        study,
        tables=[StudyTable(join.name, join.keys) for join in people.joins],
        exclusions=exclusions,
        levels={
            name: labels
            for name, labels in study.levels.items()
            if _is_shown(name.lower(), known, leaving, columns_of(connection, people.seats))
        },
    )
    matches_files = "file" in (study.person, *(ours for join in people.joins for ours in join.keys))
    return Plan(study, packaged, leaving, replace(asked, columns=own), matches_files)


def _with_tables(
    connection: duckdb.DuckDBPyConnection,
    study: Study,
    found: Mapping[str, links.Links],
    on: Sequence[str],
) -> Study:
    """The study, with the other tables that leave, if they have one row for a seat at most."""
    said = {
        theirs.strip().lower(): ours.strip() for ours, _, theirs in (i.partition("=") for i in on)
    }
    for name in (name for name in found if name not in {table.name for table in study.tables}):
        keys = {
            said.get(column.lower()) or (column if column.lower() in links.ROLES else role): column
            for column, role in found[name].items()
            if role != links.LABEL or column.lower() in said
        }
        wider = replace(study, tables=[*study.tables, StudyTable(name, keys)])
        try:
            find_participants(
                connection, Selection(study=replace(wider, exclusions={}), datasets=study.datasets)
            )
        except CgapError:
            if (study.person or "").lower().rpartition(".")[2] in map(str.lower, found[name]):
                raise
        else:
            study = wider
    return study


def _columns_known(joins: Sequence[Join]) -> dict[str, tuple[str, str]]:
    """By each name that a study may use for it, an added table and its column."""
    return {
        name.lower(): (join.name, column)
        for join in joins
        for column, renamed in join.renamed.items()
        for name in (renamed, f"{join.name}.{column}")
    }


def _columns_in(text: str) -> set[str]:
    """What may be a column's name in a formula or a SQL condition."""
    return {re.sub('["`]', "", name).lower() for name in _COLUMN_OR_TEXT.findall(text) if name}


def _tells_apart(values: pa.ChunkedArray) -> bool:
    """Times do, and so does text that few people share, such as an address."""
    kind = values.type
    if pa.types.is_temporal(kind) or pa.types.is_nested(kind):
        return True
    if pa.types.is_integer(kind) or not links.may_hold_ids(kind):
        return False
    texts = links.as_text(values).drop_null()
    return bool(2 * len(texts.unique()) > len(texts))


def _seats_excluded(
    connection: duckdb.DuckDBPyConnection, people: Participants, reason: str
) -> str:
    query = f"select public_id, seat from {people.seats} where cgap_excluded_as = ? order by all"
    seats = (f"({row['public_id']}, {row['seat']})" for row in rows_of(connection, query, reason))
    return f"(game_id, seat) in ({listed})" if (listed := ", ".join(seats)) else "false"


def _is_shown(
    name: str,
    known: Mapping[str, tuple[str, str]],
    leaving: Mapping[str, LeavingTable],
    of_seats: Sequence[str],
) -> bool:
    """Whether a column's own values leave."""
    if name not in known:
        return name in of_seats and name not in _DISGUISED
    table, column = known[name]
    return column in leaving[table].shown


def contents(plan: Plan, counts: Sequence[tuple[str, str, int]]) -> Iterator[str]:
    """A line for each thing that leaves. `counts` has each dataset's kinds of rows."""
    for dataset in plan.study.datasets:
        kinds = ", ".join(f"{kind} ({n:,})" for name, kind, n in counts if name == dataset)
        yield f"the dataset {dataset}: {kinds}"
    ids = "the logs' own ids" if plan.asked.source_ids else "aliases for the logs' ids"
    yield f"of each game: its deck and moves, aliases for people, {ids}, and each {GAME_NUMBER}"
    if own := [name for name in plan.asked.columns if name != GAME_NUMBER]:
        yield f"as they are, since you named them: {', '.join(own)}"
    for name, table in plan.tables.items():
        keys = [column for column in table.links if column not in table.shown]
        parts = [f"{', '.join(table.shown)} as given"] * bool(table.shown)
        parts += [f"{', '.join(keys)} under aliases"] * bool(keys)
        yield f"the table {name}, {len(table.rows):,} rows: {'; '.join(parts)}"
    for reason, condition in plan.study.exclusions.items():
        how = "a list of seats" if reason in plan.listed_exclusions else condition
        yield f'the exclusion "{reason}", as {how}'
    yield from (f"the model {formula}" for formula in plan.study.models)
