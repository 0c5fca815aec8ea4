"""Erase a person from a store and from cgap's other copies, and say what is out of reach."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.base.paths import CATALOG
from cgap.base.study_file import Study
from cgap.base.words import count, listing
from cgap.ingest.remote.hanab_live_site import forget_replies
from cgap.store import links
from cgap.store.access import private_workplace
from cgap.store.erasure import FITS, Erasure, erase_from_set_aside, remove_private_copy
from cgap.store.hosted import erase_hosted, find_hosted, records_path, with_hosted_tables
from cgap.store.lake import ADDED, GAMES, read_shard
from cgap.store.recovery import labels_of
from cgap.store.traces import Traces, find_traces, is_numbered
from cgap.store.writer import Writer

_MOST_LISTED = 5


def _set_aside_catalogs(store: Path, traces: Traces) -> Iterator[str]:
    for path in erase_from_set_aside(store, traces):
        yield f"Not reached: {path}, which cannot be read or rewritten. Delete it."


def _private_copy(store: Path, _: Traces) -> Iterator[str]:
    if remove_private_copy(store):
        yield f"Deleted your copy of the store's rows in {private_workplace(store).parent}."


def _site_cache(_: Path, traces: Traces) -> Iterator[str]:
    if n_files := forget_replies(traces.names):
        yield f"Deleted {count(n_files, 'file')} from the cache of hanab.live's replies."


def _hosted_records(store: Path, traces: Traces) -> Iterator[str]:
    for dataset, player, _ in list(find_hosted(store, traces.names)):
        if player in traces.names and dataset in traces.datasets:
            path = records_path(store, dataset)
            if not erase_hosted(path, player):
                yield f"Not reached: {path}-wal, which is in use. It goes when the server stops."
            yield f"Deleted them from the server's records of {dataset}."


# Whatever else holds people, beside the lake and its derived files. Each erases the person, and
# gives lines for the user. They run before the commit, so that a rerun after a crash still finds
# the person in the lake, and must therefore be safe to repeat.
OTHER_COPIES: list[Callable[[Path, Traces], Iterator[str]]] = [
    _set_aside_catalogs,
    _private_copy,
    _site_cache,
    _hosted_records,
]


def erase_person(
    store: Path,
    name: str,
    study: Study | None,
    datasets: Sequence[str],
    on: Sequence[str],
    ask: Callable[[str], None],
) -> str:
    """`ask` is told what will go, and raises an error if it must not."""
    with writing(store) as writer:
        erasure = _planned(writer, name, study, datasets, on)
        summary = f"{name}: {listing(list(_amounts(erasure)) or ['what the server has saved'])}"
        ask(summary + "".join(f" ({line})" for line in _shared(erasure.traces)))
        notes = [line for erase in OTHER_COPIES for line in erase(store, erasure.traces)]
        erasure.apply()
    # The commit itself may have set a catalog aside.
    notes += [line for line in _set_aside_catalogs(store, erasure.traces) if line not in notes]
    if writer.is_catalog_stale:
        notes.append(f"Not reached: any tables of your own in {CATALOG}, which is in use.")
    shared = (f"{line[0].upper()}{line[1:]}." for line in _shared(erasure.traces))
    return "\n".join([summary, *shared, *notes, *_out_of_reach(erasure)])


def _planned(
    writer: Writer, name: str, study: Study | None, datasets: Sequence[str], on: Sequence[str]
) -> Erasure:
    lake, shards, connection = writer.lake, writer.manifest.shards, writer.draft().connection
    unlisted = {file: label for file, label in labels_of(lake, lake.unlisted()) if label}
    # A hosted study's participant has two names, and may not have reached the lake yet.
    within = datasets or (study.datasets if study and is_numbered(name) else ())
    hosted = [row for row in find_hosted(lake.store, [name]) if not within or row[0] in within]
    stored = sorted(
        {shard.name for shard in shards if shard.kind != ADDED}
        | {label.name for label in unlisted.values() if label.kind != ADDED}
        | {dataset for dataset, *_ in hosted}
    )
    tables = {
        label.name: read_shard(lake.folder / file)[0]
        for file, label in unlisted.items()
        if label.kind == ADDED
    } | {shard.name: lake.read(shard) for shard in shards if shard.kind == ADDED}
    study = study and with_hosted_tables(study, lake.store, datasets)
    of_study = [table.name for table in study.tables] if study else []
    if unknown := [d for d in (*datasets, *(study.datasets if study else ())) if d not in stored]:
        raise CgapError(f"there is no dataset {unknown[0]!r}. The store has: {', '.join(stored)}")
    for item in on:
        if not links.columns_called(tables, item.rpartition("=")[2]):
            raise CgapError(f"no added table has a column {item.rpartition('=')[2]!r}")
    # P07 of another study is someone else, but a real name is the same person anywhere.
    if study and is_numbered(name):
        datasets, tables = (
            datasets or study.datasets,
            {n: t for n, t in tables.items() if n in of_study},
        )
    keys = links.keys_in(study.tables if study else (), on)
    found = links.find_links(connection, tables, keys, study.person if study else None)
    linked = {table: (rows, found[table]) for table, rows in tables.items()}
    homes = datasets or (study.datasets if study else stored)
    other_names = [other for _, *names in hosted for other in names if not is_numbered(other)]
    key = writer.manifest.key
    traces = find_traces(connection, name, datasets or stored, homes, linked, key, other_names)
    places = sorted({game["dataset"] for game in traces.games} | {row[0] for row in hosted})
    if is_numbered(name) and len(places) > 1 and not datasets:
        raise CgapError(
            f"{name!r} is in {listing(places)}, and may be a different person in each. Say where "
            "to erase them, with --dataset or --study. Nothing was erased."
        )
    erasure = Erasure(writer, traces, found)
    if not erasure.counts and not hosted:
        near = f" It occurs within {_some(sorted(erasure.mentions))}." if erasure.mentions else ""
        raise CgapError(
            f"no person in the store is called {name!r}, so nothing was erased.{near} If a table "
            "says who is who, give --study, or --on player=COLUMN."
        )
    return erasure


def _amounts(erasure: Erasure) -> Iterator[str]:
    for (kind, name), n in erasure.counts.items():
        if kind == GAMES:
            yield f"{count(n, 'game')} of {name}"
        elif kind == FITS:
            yield f"the fits of `cgap learn` on {name}"
        else:
            place = f"the table {name}" if kind == ADDED else f"{name}'s {kind}"
            yield f"{count(n, 'row')} of {place}"


def _shared(traces: Traces) -> Iterator[str]:
    others = Counter(
        player
        for game in traces.games
        if len(game["people"]) > 1
        for player in dict.fromkeys(game["people"])
        if player not in traces.names
    )
    if others:
        shares = [f"{n:,} with {player or 'someone unnamed'}" for player, n in others.most_common()]
        yield f"games that they shared go too: {_some(shares)}"


def _out_of_reach(erasure: Erasure) -> Iterator[str]:
    if erasure.mentions:
        yield f"Still mentioned, in what is not theirs: {_some(sorted(erasure.mentions))}."
    for path in erasure.unreadable:
        yield f"Not reached: {path}, which is damaged. Delete it."
    if logs := sorted({game["file"] for game in erasure.traces.games if game["file"]}):
        yield f"Not reached: the original logs, which would load again: {_some(logs)}."
    yield (
        "Not reached: the files that you added tables from, backups, earlier exports and reports, "
        "and other users' caches."
    )


def _some(items: Sequence[str]) -> str:
    n_more = len(items) - _MOST_LISTED
    return listing([*items[:_MOST_LISTED], *[f"{n_more:,} more"] * (n_more > 0)])
