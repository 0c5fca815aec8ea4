"""The flow of participants: how many enrolled, who is left out and why, and who finished."""

from collections import Counter
from collections.abc import Sequence

import duckdb

from cgap.analysis.ordering import in_label_order
from cgap.analysis.selection.identity import identifying_columns
from cgap.analysis.selection.joins import Join, as_text, counted_rows
from cgap.analysis.selection.moves import IS_JOINED, with_coverage
from cgap.analysis.selection.narrowing import Narrowed
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import LOGGED_NAME, Participants
from cgap.analysis.selection.relations import column_among
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import Row, among, columns_of, create_view, named, quote, rows_of, select
from cgap.base.words import listing

_MOST_GROUPS = 6


def participant_flow(
    connection: duckdb.DuckDBPyConnection,
    selection: Selection,
    known: Participants,
    narrowed: Narrowed,
    by: Sequence[str],
) -> list[Row]:
    """A row for each `step`, with `all` and a column for each group; no rows if nobody is named."""
    datasets = selection.datasets or narrowed.datasets
    where = [among("dataset", datasets), "actor_kind != 'agent'", "player is not null"]
    seats = create_view(
        connection, "cgap_people_seats", select(with_coverage(known.seats, selection), where=where)
    )
    columns = _grouping_columns(connection, seats, known, by)
    reasons = _reasons(selection, known, narrowed)
    cases = " ".join(f"when {sql} then {place}" for place, sql in enumerate(reasons.values()))
    roles = named(("player", "is_completed")) | {"reason": f"case {cases} end"}
    create_view(
        connection, "cgap_flow_seats", select(seats, roles | {"labels": label_list(columns)})
    )
    create_view(connection, "cgap_listed", _without_games(connection, known, datasets, columns))
    counts = rows_of(connection, query_text("participant_flow"))
    if not counts:
        return []
    groups = [dict(zip(columns, labels, strict=True)) for labels in {_key(row) for row in counts}]
    groups = in_label_order(groups, columns, selection.levels) if columns else []
    steps: list[tuple[str, int | None, str]]
    steps = [("enrolled", None, "Enrolled"), ("absent", None, "Played no game")]
    steps += [("out", place, f"Excluded: {reason}") for place, reason in enumerate(reasons)]
    steps += [("analysed", None, "Analysed")]
    steps += [
        ("partly out", place, f"Analysed, with some games excluded: {reason}")
        for place, reason in enumerate(reasons)
    ]
    steps += [("finished", None, "Analysed, and finished every game that they began")]
    rows = []
    for step, place, words in steps:
        found = Counter(
            {_key(r): r["n_people"] for r in counts if (r["step"], r["reason"]) == (step, place)}
        )
        is_planned = step == "out" and (place or 0) < len(selection.exclusions)
        if found or is_planned or step in ("analysed", "finished"):
            by_group = {_group_name(group): found[tuple(group.values())] for group in groups}
            rows.append({"step": words, "all": found.total(), **by_group})
    return rows


def _reasons(selection: Selection, known: Participants, narrowed: Narrowed) -> dict[str, str]:
    """For each reason why a seat may not count, its condition. The first that holds is given."""
    reasons = {reason: f"cgap_excluded_as = {quote(reason)}" for reason in selection.exclusions}
    excluded = f"select game_id from {known.seats} where cgap_excluded_as is not null"
    reasons["played with someone who is excluded"] = f"game_id in ({excluded})"
    reasons["removed by the bot screen"] = "left_out_as = 'screened'"
    if IS_JOINED in selection.where:
        tables = listing([join.name for join in known.joins])
        reasons[f"not found in {tables}"] = f"not {IS_JOINED}"
    # A partner's seat may keep a game in, whose other plays the conditions leave out.
    is_chosen = f"game_id in (select game_id from {narrowed.games})"
    if narrowed.seats_meeting:
        meeting = f"select (game_id, seat) from {narrowed.seats_meeting}"
        is_chosen += f" and (setting = 'human-ai' or (game_id, seat) in ({meeting}))"
    reasons["left out by --where"] = f"not ({is_chosen})"
    return reasons


def _grouping_columns(
    connection: duckdb.DuckDBPyConnection, seats: str, known: Participants, by: Sequence[str]
) -> list[str]:
    """The columns of `by` that put each person in one of a few groups."""
    of_seats, columns = columns_of(connection, seats), list[str]()
    for name in by:
        try:
            column = column_among(of_seats, name)
        except CgapError:
            continue  # It is a column of moves.
        if is_between_subjects(
            connection, seats, "player", [*columns, column]
        ) and not identifying_columns(connection, seats, [column], known.name_columns, known.joins):
            columns.append(column)
    return list(dict.fromkeys(columns))


def is_between_subjects(
    connection: duckdb.DuckDBPyConnection, rows: str, unit: str, columns: Sequence[str]
) -> bool:
    """Whether the columns put each `unit` in one of a few groups."""
    labels = label_list(columns)
    counts = {"n_groups": f"count(distinct {labels})", "n_units": f"count(distinct {unit})"}
    counts["n_pairs"] = f"count(distinct ({unit}, {labels}))"
    (found,) = rows_of(connection, select(rows, counts))
    return bool(found["n_groups"] <= _MOST_GROUPS and found["n_pairs"] == found["n_units"])


def _without_games(
    connection: duckdb.DuckDBPyConnection,
    known: Participants,
    datasets: Sequence[str],
    columns: Sequence[str],
) -> str:
    """The query for the labels of each person whom a table lists, and who has no game."""
    nobody = select("(values (0))", dict.fromkeys(("player", *columns), "null::text"), ["false"])
    listed = [
        nobody,
        *filter(None, (_listed(connection, known, j, datasets, columns) for j in known.joins)),
    ]
    everyone = " union all by name ".join(f"({query})" for query in listed)
    played = f"select player from {known.seats} union select player from cgap.main.seats"
    if LOGGED_NAME in columns_of(connection, known.seats):
        played += f" union select {LOGGED_NAME} from {known.seats}"
    labels = ", ".join(f"any_value({as_text(column)})" for column in columns)
    return (
        f"select [{labels}]::text[] as labels from ({everyone}) anti join ({played}) "
        "using (player) where player != '' group by player"
    )


def _listed(
    connection: duckdb.DuckDBPyConnection,
    known: Participants,
    join: Join,
    datasets: Sequence[str],
    columns: Sequence[str],
) -> str | None:
    """The query for the people of one table, with such of `columns` as it has."""
    own = {to: column for column, to in join.renamed.items()}
    matched = [theirs for ours, theirs in join.keys.items() if ours in known.name_columns]
    if not (names := [own[known.person]] if known.person in own else matched):
        return None
    roles = {"player": f"trim({as_text(names[0])})"}
    roles |= {column: as_text(own[column]) for column in columns if column in own}
    where = [among(as_text(join.keys["dataset"]), datasets)] if "dataset" in join.keys else []
    return select(counted_rows(connection, join.table, join.keys.values()), roles, where)


def label_list(columns: Sequence[str]) -> str:
    return f"[{', '.join(map(as_text, columns))}]::text[]"


def _key(row: Row) -> tuple[str | None, ...]:
    return tuple(row["labels"])


def _group_name(group: Row) -> str:
    return ", ".join(f"{column} {'(missing)' if v is None else v}" for column, v in group.items())
