"""Write a replication package."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from cgap.analysis.opening import open_database, open_for_analysis, writing
from cgap.analysis.selection.identity import generic_names
from cgap.analysis.selection.options import Selection
from cgap.analysis.selection.participants import GAME_NUMBER
from cgap.analysis.selection.relations import existing_datasets
from cgap.base import interrupts
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.output import folder_beside
from cgap.base.paths import StrPath, outside_stores, store_path
from cgap.derive.aliases import package_key
from cgap.exports.documents import write_documents
from cgap.exports.game_numbers import by_game, number_games
from cgap.exports.plan import contents, plan_package
from cgap.exports.replication import Expected, Runner, expected_rows, quiet
from cgap.store import package
from cgap.store.lake import Lake
from cgap.store.privacy import ExportOptions, Privacy


def export_store(
    out: StrPath,
    selection: Selection,
    asked: ExportOptions,
    store: StrPath | None,
    *,
    approves: Callable[[Sequence[str]], bool],
    run: Runner,
    version: str,
) -> int:
    """Write a new store, or one database if `out` ends in .duckdb. Returns the number of games.

    approves: is shown what will leave. Unless it agrees, nothing is written.
    """
    path, lake = outside_stores(Path(out).expanduser()), Lake(store_path(store))
    is_file = path.suffix.lower() == ".duckdb"
    if path.exists() and not (path.is_file() if is_file else _is_empty_folder(path)):
        raise CgapError(f"{out} exists; a package needs a new or empty folder, or FILE.duckdb")
    # The study changes what the second connection's tables hold.
    with open_for_analysis(store) as connection, open_for_analysis(store) as of_study:
        if not (chosen := existing_datasets(connection, selection.datasets)):
            raise CgapError("the store has no dataset to export")
        with quiet():
            plan = plan_package(of_study, lake, replace(selection, datasets=chosen), asked)
        people = Selection(person=plan.original.person, datasets=chosen)
        if people.person:
            people = replace(people, study=plan.original)
        numbers = by_game(number_games(of_study, people, plan.asked.names(GAME_NUMBER)))
        counts = connection.execute(query_text("dataset_contents"), [chosen]).fetchall()
        has_numbers = any(any(of_seats) for of_seats, _ in numbers.values())
        kept = generic_names(connection, chosen)
        if not approves(leaving := list(contents(plan, counts, has_numbers, kept))):
            return 0
        privacy = Privacy(
            connection,
            lake.manifest().key,
            plan.asked,
            is_package=True,
            matches_files=plan.matches_files,
            generic_names=kept,
        )
        with folder_beside(path) as folder:
            Lake(draft := folder / "package").create(package_key())
            with writing(draft, is_temporary=True) as writer:
                package.fill(writer, lake, connection, chosen, plan.tables, privacy, numbers)
            if is_file:
                package.write_standalone(draft, folder / "package.duckdb")
                draft = folder / "package.duckdb"
            else:
                expected = Expected(version, expected_rows(plan, run, lake.store, draft))
                with open_database(draft) as packaged:
                    write_documents(draft, packaged, plan, expected, leaving)
                package.remove_own_path(draft)
            with interrupts.uninterruptible():
                if path.is_dir():
                    path.rmdir()
                draft.replace(path)
    return sum(n for _, kind, n in counts if kind == "games")


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())
