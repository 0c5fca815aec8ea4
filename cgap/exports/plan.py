"""Decide what a replication package holds, and say so in words."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from cgap.analysis.selection.identity import identifying_columns
from cgap.analysis.selection.joins import Join, counted_rows
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import GAME_NUMBER, Participants, find_participants
from cgap.base.errors import CgapError
from cgap.base.sql import among, columns_of, rows_of, select
from cgap.base.study_file import Study, StudyTable
from cgap.exports.tables import added_tables
from cgap.store import links
from cgap.store.lake import Lake
from cgap.store.package import LeavingTable
from cgap.store.privacy import WITHHELD, ExportOptions

STUDY_FILE = "study.toml"
# A column with more values than this is no factor or rating scale.
MOST_LEVELS = 12
# Of cgap's own columns, those that leave only if named.
_ON_REQUEST = ("file", "reason", "age", "played_at", "finished_at", "move_seconds", GAME_NUMBER)
# Those that have other values in a package, or none.
_DISGUISED = {*WITHHELD, "player", "alias", "team_id", "source_id", "game_id"} - {"age"}
_PART = r'(?:"[^"]+"|`[^`]+`|\w+)'
_COLUMN_OR_TEXT = re.compile(rf"'[^']*'|({_PART}(?:\.{_PART})*)")

# An added table, and one of its columns.
_TableColumn = tuple[str, str]


@dataclass(frozen=True)
class PackagePlan:
    # The study on the store, and as the package has it.
    original: Study
    study: Study
    tables: Mapping[str, LeavingTable]
    # With only cgap's own columns.
    asked: ExportOptions
    matches_files: bool
    # There are people, and cgap can tell them apart.
    names_people: bool

    @property
    def listed_exclusions(self) -> list[str]:
        """Those whose condition would give someone away, and which name seats instead."""
        pairs = self.study.exclusions.items()
        return [reason for reason, sql in pairs if sql != self.original.exclusions[reason]]


def plan_package(
    connection: duckdb.DuckDBPyConnection, lake: Lake, selection: Selection, asked: ExportOptions
) -> PackagePlan:
    """Afterwards the connection's tables are as the study sees them, with its people."""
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
    _show_named_keys(given, tables, found, named, people)
    exclusions, also_named = _exclusions(connection, study, people, tables, found, named, own)
    named |= also_named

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
        rows = _rows_of_study(connection, people, study.datasets, rows, join)
        leaving[name] = LeavingTable(rows, found[name], {c for table, c in named if table == name})
    for unknown_people in (item for item in people.unidentified if item.column):
        table, column = known[str(unknown_people.column).lower()]
        # Without that column, the package would give intervals that the store refuses.
        if column not in leaving[table].shown:
            raise CgapError(f"{unknown_people.who}.")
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
    someone = select(people.seats, where=["actor_kind != 'agent'", "player is not null"])
    names_people = not people.unidentified and bool(rows_of(connection, f"{someone} limit 1"))
    return PackagePlan(
        study, packaged, leaving, replace(asked, columns=own), matches_files, names_people
    )


def _show_named_keys(
    keys: Sequence[str],
    tables: Mapping[str, pa.Table],
    found: Mapping[str, links.Links],
    named: set[_TableColumn],
    people: Participants,
) -> None:
    """A key between two tables gets aliases, unless the user names it and it names no person."""
    known = _columns_known(people.joins)
    for ours, _, theirs in (key.partition("=") for key in keys):
        sides = [*links.columns_called(tables, ours), *links.columns_called(tables, theirs)]
        is_name = any(known.get(name.lower()) in sides for name in people.name_columns)
        if named.intersection(sides) and not is_name:
            for table, column in sides:
                if found[table].get(column) == links.LABEL:
                    found[table][column] = links.PLAIN


def _exclusions(
    connection: duckdb.DuckDBPyConnection,
    study: Study,
    people: Participants,
    tables: Mapping[str, pa.Table],
    found: Mapping[str, links.Links],
    named: set[_TableColumn],
    own: Collection[str],
) -> tuple[dict[str, str], set[_TableColumn]]:
    """The package's exclusions, and the columns that must leave for them.

    A condition that needs a disguised column, or one with rare values, becomes a list of seats.
    """
    known = _columns_known(people.joins)
    exclusions, needed = {}, set[_TableColumn]()
    for reason, condition in study.exclusions.items():
        columns = _columns_in(condition)
        theirs = {known[name] for name in columns if name in known}
        has_key = any(found[t].get(c) in (*links.OF_PEOPLE, *links.OF_GAMES) for t, c in theirs)
        are_rare = (_is_rare(connection, people, tables, *pair) for pair in theirs - named - needed)
        if columns & (_DISGUISED - {*own}) or has_key or any(are_rare):
            exclusions[reason] = _seats_excluded(connection, people, reason)
        else:
            exclusions[reason] = condition
            needed |= theirs
    return exclusions, needed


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


def _columns_known(joins: Sequence[Join]) -> dict[str, _TableColumn]:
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


def _is_rare(
    connection: duckdb.DuckDBPyConnection,
    people: Participants,
    tables: Mapping[str, pa.Table],
    table: str,
    column: str,
) -> bool:
    """Whether few people share each value, as with times, addresses and coordinates."""
    values = tables[table][column]
    if pa.types.is_temporal(values.type) or pa.types.is_nested(values.type):
        return True
    texts = links.as_text(values).drop_null()
    if len(texts.unique()) > min(MOST_LEVELS, len(texts) / 2):
        return True
    # A sheet of games repeats what it says of each person.
    of_seats = [join.renamed[column] for join in people.seat_joins if join.name == table]
    return bool(identifying_columns(connection, people.seats, of_seats, (), people.joins))


def _rows_of_study(
    connection: duckdb.DuckDBPyConnection,
    people: Participants,
    datasets: Sequence[str],
    rows: pa.Table,
    join: Join | None,
) -> pa.Table:
    """Without those about other datasets, or about people who played only in those."""
    for ours, theirs in join.keys.items() if join else ():
        texts = links.as_text(rows[theirs])
        if ours == links.DATASET:
            rows = rows.filter(pc.is_in(texts, pa.array(datasets)))
        elif ours in people.name_columns:
            others = connection.execute(
                f"select player from cgap.main.seats where player is not null except "
                f"(select player from cgap.main.seats where {among('dataset', datasets)} "
                f"union select player from {people.seats})"
            ).to_arrow_table()
            rows = rows.filter(pc.invert(pc.is_in(texts, links.as_text(others["player"]))))
    return rows


def _seats_excluded(
    connection: duckdb.DuckDBPyConnection, people: Participants, reason: str
) -> str:
    query = f"select public_id, seat from {people.seats} where cgap_excluded_as = ? order by all"
    seats = (f"({row['public_id']}, {row['seat']})" for row in rows_of(connection, query, reason))
    return f"(game_id, seat) in ({listed})" if (listed := ", ".join(seats)) else "false"


def _is_shown(
    name: str,
    known: Mapping[str, _TableColumn],
    leaving: Mapping[str, LeavingTable],
    of_seats: Sequence[str],
) -> bool:
    """Whether a column's own values leave."""
    if name not in known:
        return name in of_seats and name not in _DISGUISED
    table, column = known[name]
    return column in leaving[table].shown


def contents(
    plan: PackagePlan,
    counts: Sequence[tuple[str, str, int]],
    has_numbers: bool,
    kept: Collection[str],
) -> Iterator[str]:
    """A line for each thing that leaves.

    counts: each dataset's kinds of rows.
    kept:   the names that get no alias.
    """
    for dataset in plan.study.datasets:
        kinds = ", ".join(f"{kind} ({n:,})" for name, kind, n in counts if name == dataset)
        yield f"the dataset {dataset}: {kinds}"
    ids = "the logs' own ids" if plan.asked.source_ids else "aliases for the logs' ids"
    parts = ["its deck and moves", "aliases for people", ids]
    yield f"of each game: {', '.join(parts + [f'each {GAME_NUMBER}'] * has_numbers)}"
    if kept:
        yield f"as they are, since they name nobody: {', '.join(map(repr, sorted(kept)))}"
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
