"""Who sat in each seat, what the user's tables say of them, and whose games a study excludes.

All of this is settled once, for seats, and moves get it from their seat. With `--person` or
exclusions, temporary views then stand in for the store's tables, so that every view and interval on
the connection sees the same people and games.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import duckdb

from cgap.analysis.selection.identity import Unidentified, find_unidentified
from cgap.analysis.selection.joins import (
    Join,
    check_keys,
    counted_rows,
    name_columns,
    plan_joins,
    with_row_columns,
)
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.relations import (
    added_table,
    column_among,
    existing_datasets,
    with_game_columns,
)
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.sql import among, columns_of, create_view, identifier, named, quote, select, widened
from cgap.base.words import count
from cgap.store.tables import column_types, dataset_tables

GAME_NUMBER = "game_number"
_SAME_SEAT = {"ours.game_id": "theirs.game_id", "ours.seat": "theirs.seat"}
# The name that the logs have, once `player` is the person.
LOGGED_NAME = "cgap_logged_name"


@dataclass
class Participants:
    # Every seat of the chosen datasets, with the columns of its game and of the tables. Excluded
    # seats are among them, and `cgap_excluded_as` has the reason.
    seats: str = ""
    joins: list[Join] = field(default_factory=list)
    # Those that need a move's own columns, such as `turn`, and so are not yet in `seats`.
    move_joins: list[Join] = field(default_factory=list)
    # The column that `--person` names, and the datasets in which it names anyone.
    person: str | None = None
    named_datasets: list[str] = field(default_factory=list)
    # The datasets in which cgap cannot tell who is who.
    unidentified: list[Unidentified] = field(default_factory=list)
    # The columns that hold players' names.
    name_columns: set[str] = field(default_factory=set)
    # Tables with a row for some seats, and the columns that each adds.
    seat_tables: dict[str, list[str]] = field(default_factory=dict)
    # For each of the store's tables that the study changes, the query that stands in for it.
    stand_ins: dict[str, str] = field(default_factory=dict)

    @property
    def seat_joins(self) -> list[Join]:
        return [join for join in self.joins if join not in self.move_joins]

    def unidentified_among(self, datasets: Sequence[str]) -> list[Unidentified]:
        return [item for item in self.unidentified if item.dataset in datasets]

    def widen(self, rows: str) -> str:
        """A relation with a `game_id` and `seat`, with what is known of each seat."""
        for table, columns in self.seat_tables.items():
            rows = f"({widened(rows, table, _SAME_SEAT, {name: name for name in columns})})"
        return rows


def find_participants(connection: duckdb.DuckDBPyConnection, selection: Selection) -> Participants:
    """First drops the temporary views that an earlier call left on the connection."""
    for table in (*dataset_tables(), "counted_plays"):
        connection.execute(f"drop view if exists temp.{table}")
    if selection.datasets:
        existing_datasets(connection, selection.datasets)
    found = Participants(name_columns={"player"})
    _update_seats(connection, selection, found)
    if selection.tables or selection.numbers_games:
        _describe_seats(connection, selection, found)
    wide = f"({with_row_columns(found.seats, found.seat_joins)})"
    found.seats = _exclude(connection, selection, found, wide)
    found.unidentified = find_unidentified(
        connection, selection.datasets, found.named_datasets, found.seats, found.seat_joins
    )
    return found


def _describe_seats(
    connection: duckdb.DuckDBPyConnection, selection: Selection, found: Participants
) -> None:
    """Give the seats their tables' columns, their people and their games' numbers."""
    of_seats = columns_of(connection, found.seats)
    moves = with_game_columns(connection, "cgap_moves", query_text(selection.measure.rows))
    is_numbered = selection.numbers_games and not _brings_game_number(connection, selection)
    ours = [*columns_of(connection, moves), *[GAME_NUMBER] * is_numbered]
    found.joins = plan_joins(connection, ours, selection.tables, selection.on)
    of_seats += [GAME_NUMBER] * is_numbered
    for join in found.joins:
        if set(join.keys) <= set(of_seats):
            of_seats += join.renamed.values()
        else:
            found.move_joins.append(join)
    seat_joins = found.seat_joins
    person = found.person = selection.person and column_among(of_seats, selection.person)
    found.name_columns = name_columns(found.joins, person) | {LOGGED_NAME}

    # Who is who comes first, since the other tables may be matched on it.
    first = _joins_behind(person, seat_joins)
    if any(GAME_NUMBER in join.keys for join in first) or person == GAME_NUMBER:
        raise CgapError(f"{GAME_NUMBER} counts each person's games, so it cannot say who is who")
    for join in first:
        _join_seats(connection, selection, found, join)
    if person:
        _name_people(connection, selection, found, person)
    if is_numbered:
        numbers = keep_table(connection, "game_numbers", query_text("game_numbers"))
        found.seat_tables[numbers] = [GAME_NUMBER]
        _update_seats(connection, selection, found)
    for join in (join for join in seat_joins if join not in first):
        _join_seats(connection, selection, found, _as_logged(connection, found, join))


def stand_ins_for(kept_games: str, stand_ins: Mapping[str, str]) -> dict[str, str]:
    """`stand_ins`, narrowed to the games in the table `kept_games`."""
    return {
        table: f"from ({stand_ins.get(table, f'from cgap.main.{table}')}) "
        f"semi join {kept_games} using (game_id)"
        for table in dataset_tables()
        if "game_id" in column_types(table)
    }


def keep_table(connection: duckdb.DuckDBPyConnection, name: str, query: str) -> str:
    """Store the rows as a table, which the connection's cursors see too. Returns its name."""
    connection.execute(f"create or replace table memory.cgap_{name} as {query}")
    return f"memory.cgap_{name}"


def _update_seats(
    connection: duckdb.DuckDBPyConnection, selection: Selection, found: Participants
) -> None:
    seats = with_game_columns(connection, "cgap_own_seats", query_text("seat_rows"))
    where = [among("dataset", selection.datasets)] * bool(selection.datasets)
    found.seats = create_view(
        connection, "cgap_known_seats", select(found.widen(seats), where=where)
    )


def _brings_game_number(connection: duckdb.DuckDBPyConnection, selection: Selection) -> bool:
    """Whether a table has a `game_number` that is not there to be matched with ours."""
    matched = [item.partition("=")[0] for item in selection.on]
    matched += [ours for table in selection.tables for ours in table.on]
    headers = (columns_of(connection, added_table(connection, t.name)) for t in selection.tables)
    return GAME_NUMBER not in (name.strip().lower() for name in matched) and any(
        GAME_NUMBER in map(str.lower, header) for header in headers
    )


def _joins_behind(column: str | None, joins: Sequence[Join]) -> list[Join]:
    """The join that brings the column, after any that it is matched on."""
    wanted, needed = {column}, list[Join]()
    for join in reversed(joins):
        if not wanted.isdisjoint(join.renamed.values()):
            wanted |= set(join.keys)
            needed.insert(0, join)
    return needed


def _matched(connection: duckdb.DuckDBPyConnection, seats: str, join: Join) -> str:
    """The seats that have a row of the table, with its columns."""
    theirs = counted_rows(connection, join.table, join.keys.values())
    columns = ", ".join(
        f"theirs.{identifier(c)} as {identifier(to)}" for c, to in join.renamed.items()
    )
    matches = " and ".join(f"{a} = {b}" for a, b in join.matches.items())
    return (
        f"select ours.game_id, ours.seat, ours.dataset, ours.actor_kind, {columns} "
        f"from {seats} as ours inner join {theirs} as theirs on {matches}"
    )


def _as_logged(connection: duckdb.DuckDBPyConnection, found: Participants, join: Join) -> Join:
    """A table's `player` is the person, unless it knows them only by the names in the logs."""
    if "player" not in join.keys or not found.stand_ins:
        return join
    keys = {LOGGED_NAME if ours == "player" else ours: theirs for ours, theirs in join.keys.items()}
    for tried in (join, replace(join, keys=keys)):
        people = select(
            f"({_matched(connection, found.seats, tried)})", where=["actor_kind != 'agent'"]
        )
        if connection.execute(f"{people} limit 1").fetchall():
            return tried
    return join


def _seats_meant(
    connection: duckdb.DuckDBPyConnection, selection: Selection, seats: str, join: Join
) -> str:
    """`seats`, less any dataset not named by the user whose source ids match only by chance."""
    if "source_id" not in join.keys or "dataset" in join.keys or selection.datasets:
        return seats
    create_view(connection, "cgap_matched_games", _matched(connection, seats, join))
    coinciding = connection.execute(query_text("coinciding_datasets")).fetchall()
    conditions = " ".join((*selection.where, *selection.uses))
    others = [n for (n,) in coinciding if quote(n) not in conditions and n not in selection.uses]
    if not others:
        return seats
    warn(
        f"{join.name} is not matched with {count(len(others), 'dataset')} whose source ids only "
        "seem to coincide with it. If it is about them too, give it a column `dataset`."
    )
    return f"({select(seats, where=['not ' + among('dataset', others)])})"


def _join_seats(
    connection: duckdb.DuckDBPyConnection, selection: Selection, found: Participants, join: Join
) -> None:
    """What a table says of people alone, such as their arm, holds for their agent partners too."""
    seats = _seats_meant(connection, selection, found.seats, join)
    matched = _matched(connection, seats, join)
    summary = f"select list(distinct dataset), bool_or(actor_kind = 'agent') from ({matched})"
    ((datasets, has_agents),) = connection.execute(summary).fetchall()
    is_of_people = not has_agents and bool(set(join.keys) & {"seat", *found.name_columns})
    # A table says nothing of the store's other datasets, and is not expected to.
    needs_row = among("dataset", selection.datasets or datasets or ())
    check_keys(connection, seats, join, needs_row + " and actor_kind != 'agent'" * is_of_people)
    table = keep_table(connection, f"table_{len(found.seat_tables)}", matched)
    columns = list(join.renamed.values())
    if is_of_people:
        # With several people at the table, an agent gets only the values that they all share.
        shared = ", ".join(
            f"if(count(distinct theirs.{c}) = 1 and count(theirs.{c}) = count(*), "
            f"any_value(theirs.{c}), null) as {c}"
            for c in map(identifier, columns)
        )
        pairs = create_view(connection, "cgap_pairs", query_text("agents_beside_people"))
        connection.execute(
            f"insert into {table} by name select ours.game_id, ours.seat, {shared} "
            f"from {pairs} as ours left join {table} as theirs "
            "on ours.game_id = theirs.game_id and ours.person_seat = theirs.seat "
            "group by ours.game_id, ours.seat having count(theirs.seat) > 0"
        )
    found.seat_tables[table] = columns
    _update_seats(connection, selection, found)


def _name_people(
    connection: duckdb.DuckDBPyConnection, selection: Selection, found: Participants, person: str
) -> None:
    roles = named(("dataset", "game_id", "seat", "actor_kind", "player"))
    roles["person"] = f"nullif(trim({identifier(person)}::varchar), '')"
    create_view(connection, "cgap_named_seats", select(found.seats, roles))
    people = keep_table(connection, "people", query_text("people_by_seat"))
    counts = {"n": "count(distinct game_id) filter (not is_named)", "any": "bool_or(is_named)"}
    by_dataset = select(people, named(["dataset"]) | counts, ["actor_kind != 'agent'"])
    rows = connection.execute(f"{by_dataset} group by all order by all").fetchall()
    unnamed = {dataset: n_games for dataset, n_games, has_names in rows if has_names}
    if not unnamed:
        raise CgapError(f"{person} is empty for every person's seat, so it cannot say who is who")
    found.named_datasets = list(unnamed)
    if n_unnamed := sum(unnamed.values()):
        warn(f"{person} is empty in {count(n_unnamed, 'game')}, which keep the names in the logs.")
    teams = f"(select distinct game_id, team_id from {people})"
    for table, source, keys in (
        ("games", teams, "game_id"),
        ("seats", people, "game_id, seat"),
        ("plays", people, "game_id, seat"),
    ):
        changed = (name for name in ("player", "alias", "team_id") if name in column_types(table))
        new = ", ".join(f"coalesce(theirs.{name}, ours.{name}) as {name}" for name in changed)
        found.stand_ins[table] = (
            f"select ours.* replace ({new}) from cgap.main.{table} as ours "
            f"left join {source} as theirs using ({keys})"
        )
    install_stand_ins(connection, found.stand_ins)
    found.seat_tables[people] = [LOGGED_NAME]
    _update_seats(connection, selection, found)


def _exclude(
    connection: duckdb.DuckDBPyConnection, selection: Selection, found: Participants, seats: str
) -> str:
    """A condition that holds for a participant's seat removes the whole game."""
    if not selection.exclusions:
        unmarked = f"select *, null::varchar as cgap_excluded_as from {seats}"
        return create_view(connection, "cgap_all_seats", unmarked)
    is_judged = "actor_kind != 'agent' or setting = 'ai-ai'"
    for reason, condition in selection.exclusions.items():
        unknown = select(
            seats, {"n": "count(distinct player)"}, [is_judged, f"({condition}\n) is null"]
        )
        try:
            ((n_unknown,),) = connection.execute(unknown).fetchall()
            connection.execute(select(seats, {"n": "count(*)"}, [condition]))
        except duckdb.Error as error:
            raise CgapError(
                f"the exclusion {reason!r} is not a condition on participants, games or the "
                f"study's tables: {str(error).splitlines()[0]}"
            ) from error
        if n_unknown:
            warn(
                f"the exclusion {reason!r} depends on a value that is missing for "
                f"{count(n_unknown, 'participant')}, so it does not exclude them."
            )
    cases = " ".join(
        f"when ({is_judged}) and ({condition}\n) then {quote(reason)}"
        for reason, condition in selection.exclusions.items()
    )
    marked = keep_table(
        connection, "all_seats", f"select *, case {cases} end as cgap_excluded_as from {seats}"
    )
    whole = f"select game_id from {marked} group by all having count(cgap_excluded_as) = 0"
    found.stand_ins = stand_ins_for(keep_table(connection, "kept_games", whole), found.stand_ins)
    install_stand_ins(connection, found.stand_ins)
    return marked


def install_stand_ins(connection: duckdb.DuckDBPyConnection, stand_ins: Mapping[str, str]) -> None:
    for table, query in stand_ins.items():
        create_view(connection, table, query)
