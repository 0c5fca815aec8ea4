"""Take things out of the store, with people under their aliases."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import cgap
from cgap.analysis.selection.options import selection_from
from cgap.base.errors import CgapError
from cgap.base.output import warn
from cgap.base.paths import LAKE, StrPath
from cgap.base.sql import Row
from cgap.base.study_file import Study, read_study
from cgap.base.temporary import temporary_folder
from cgap.base.words import listed
from cgap.exports.observations import export_observations
from cgap.exports.package import export_store
from cgap.exports.plan import STUDY_FILE
from cgap.exports.replication import Command, differences, read_expected, rows_from
from cgap.exports.rows import export_game, export_rows
from cgap.store.privacy import ExportOptions


def export(
    name: str,
    out: StrPath,
    *,
    datasets: Sequence[str] = (),
    game: int | str | None = None,
    columns: Sequence[str] = (),
    source_ids: bool = False,
    on: Sequence[str] = (),
    person: str | None = None,
    study: StrPath | None = None,
    confirm: Callable[[], bool] | None = None,
    store: StrPath | None = None,
) -> int:
    """Write `name` to `out`, with aliases for people's names. Returns the number of rows or games.

    name:       a table or a view; "observations" for training data; or "store" for a replication
                package, in a folder or a .duckdb file.
    game:       for "games", the id of a single game, to write so that hanab.live can import it.
    columns:    columns to include that are left out by default: any of an added table's, or private
                ones such as played_at.
    source_ids: include the logs' own game ids, which may contain names or lead to accounts.
    on:         which of cgap's columns a column of an added table holds, as in
                "player=participant".
    person:     for "store", the column that identifies each person.
    study:      for "store", a study file. The columns that it uses are exported too.
    confirm:    for "store", called once the contents are listed. It must return true to go ahead.
    """
    datasets, columns, on = map(listed, (datasets, columns, on))
    if game is not None and name.lower() != "games":
        raise CgapError("only `games` takes --game")
    if (person or study) and name.lower() != "store":
        raise CgapError("only `store` takes --person and --study")
    if name.lower() == "observations":
        if columns or source_ids or on:
            raise CgapError("`observations` takes no --columns, --source-ids or --on")
        return export_observations(out, datasets, store)
    asked = ExportOptions(source_ids, columns, on)
    if game is not None:
        return export_game(game, out, datasets, asked, store)
    if name.lower() != "store":
        return export_rows(name, out, datasets, asked, store)

    def approves(leaving: Sequence[str]) -> bool:
        for line in (
            "the package will contain this, and nothing else:",
            *(f"- {line}" for line in leaving),
        ):
            warn(line)
        return confirm() if confirm else True

    chosen = selection_from(person=person, study=study, datasets=datasets, store=store)
    return export_store(
        out, chosen, asked, store, approves=approves, run=_run, version=cgap.__version__
    )


def replicate(package: StrPath = ".") -> dict[str, list[str]]:
    """Rerun a replication package's commands, and compare their rows with those that it expects.

    Returns a list of differences for each command, which is empty if its rows are as expected.
    """
    folder = Path(package).expanduser()
    expected, study = read_expected(folder), read_study(folder / STUDY_FILE)
    if expected.cgap_version != cgap.__version__:
        warn(f"cgap {expected.cgap_version} wrote this package, and this is {cgap.__version__}.")
    # From the lake alone, so that every game is replayed and the package stays as it is.
    with temporary_folder() as store:
        shutil.copytree(folder / LAKE, store / LAKE, copy_function=shutil.copyfile)
        (store / LAKE).chmod(0o700)
        return {
            str(command): differences(command.rows, rows_from(_run, command, study, store))
            for command in expected.commands
        }


def _run(command: Command, study: Study, store: Path) -> list[Row]:
    """Call the command by its public name, as a reader of the package would."""
    function = getattr(cgap, command.name)
    return list(
        function(*command.arguments, **command.options, study=study, store=store).to_pylist()
    )
