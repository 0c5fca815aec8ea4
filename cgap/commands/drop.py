"""Delete a dataset, an added table or a person."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.paths import StrPath, store_path
from cgap.base.study_file import read_study
from cgap.base.words import listed
from cgap.store.hosted import records_path
from cgap.store.lake import ADDED, Lake


def drop(
    name: str | None = None,
    store: StrPath | None = None,
    *,
    is_table: bool = False,
    person: str | None = None,
    study: StrPath | None = None,
    datasets: Sequence[str] = (),
    on: Sequence[str] = (),
    confirm: Callable[[str], bool] | None = None,
) -> str:
    """Delete a dataset, an added table or a person, and return a description of what was deleted.

    is_table: delete the added table, if a dataset has the same name.
    person:   a player's name, participant id or alias. Their games are erased, and so are their
              rows in every table.
    study:    with `person`, a study file, which says how people are identified and tables joined.
    datasets: with `person`, look for their games only in these.
    on:       with `person`, which of cgap's columns a column of an added table holds, as in
              "player=participant".
    confirm:  called with a description of what will be deleted. It must return true to go ahead.
    """
    if bool(name) == bool(person) or (person and is_table):
        raise CgapError("name a dataset or an added table to drop, or else give --person")
    if name and (study or datasets or on):
        raise CgapError("--study, --dataset and --on go with --person")
    folder = store_path(store)
    Lake(folder).manifest()  # A mistyped --store must not create one.

    def ask(what: str) -> None:
        if confirm and not confirm(what):
            raise CgapError("nothing was deleted")

    if name:
        ask(name)
        return _drop_named(folder, name, is_table)
    # Imported here, since numba is slow to import.
    from cgap.runs.erasing import erase_person

    known = read_study(study) if study else None
    return erase_person(folder, str(person), known, listed(datasets), listed(on), ask)


def _drop_named(folder: Path, name: str, is_table: bool) -> str:
    with writing(folder) as writer:
        shards = writer.manifest.shards
        of_dataset = [] if is_table else [shard for shard in shards if shard.dataset == name]
        is_like_dataset = name.lower() in {s.dataset.lower() for s in shards if s.dataset}
        to_delete = (
            writer.shards(ADDED, name.lower()) if is_table or not is_like_dataset else of_dataset
        )
        if not to_delete:
            names = ", ".join(sorted({shard.name for shard in shards})) or "nothing"
            raise CgapError(f"there is no dataset or added table {name!r}. The store has: {names}")
        writer.remove(to_delete.__contains__)
        if of_dataset and name in writer.manifest.built:
            writer.manifest.built.remove(name)
    if of_dataset and (records := records_path(folder, name)).exists():
        warn(f"the server's records stay in {records}, and `cgap host` would store them again.")
    return f"the dataset {name}" if of_dataset else f"the table {name.lower()}"
