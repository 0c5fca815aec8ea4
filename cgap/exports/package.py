"""Write a replication package."""

from collections.abc import Sequence
from pathlib import Path

from cgap.analysis.opening import open_for_analysis, writing
from cgap.analysis.selection.relations import existing_datasets
from cgap.base import interrupts
from cgap.base.errors import CgapError
from cgap.base.output import folder_beside
from cgap.base.paths import StrPath, outside_stores, store_path
from cgap.derive.aliases import package_key
from cgap.store import package
from cgap.store.lake import Lake
from cgap.store.privacy import ExportOptions


def export_store(
    out: StrPath, datasets: Sequence[str], asked: ExportOptions, store: StrPath | None
) -> int:
    """Write a new store, or one database if `out` ends in .duckdb. Returns the number of games."""
    path = outside_stores(Path(out).expanduser())
    is_file = path.suffix.lower() == ".duckdb"
    if path.exists() and not (path.is_file() if is_file else _is_empty_folder(path)):
        raise CgapError(f"{out} exists; a package needs a new or empty folder, or FILE.duckdb")
    with open_for_analysis(store) as connection, folder_beside(path) as folder:
        chosen, draft = existing_datasets(connection, datasets), folder / "package"
        counting = "select count(*) from games where dataset in ?"
        n_games = int(connection.execute(counting, [chosen]).fetchall()[0][0])
        Lake(draft).create(package_key())
        with writing(draft, is_temporary=True) as writer:
            package.fill(writer, Lake(store_path(store)), connection, chosen, asked)
        if is_file:
            package.write_standalone(draft, folder / "package.duckdb")
            draft = folder / "package.duckdb"
        else:
            package.forget_place(draft)
        with interrupts.uninterruptible():
            if path.is_dir():
                path.rmdir()
            draft.replace(path)
    return n_games


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())
