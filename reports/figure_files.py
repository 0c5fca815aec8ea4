"""Write a report's figures into a folder, for a paper."""

from collections.abc import Sequence
from pathlib import Path

from cgap.base.output import write_text
from cgap.reports.charts.base import save
from cgap.reports.figure import FilledFigure

# The names of the files that the last report wrote there. The folder may hold the user's too.
_WRITTEN = ".cgap-figures"


def write_figures(figures: Sequence[FilledFigure], folder: Path) -> None:
    """They replace all that an earlier report wrote, whose numbers may have meant other figures."""
    listing = folder / _WRITTEN
    earlier = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    written = [path.name for item in figures for path in _write(item, folder)]
    for path in folder.glob("*"):
        if path.name in earlier and path.name not in written:
            path.unlink()
    write_text(listing, "\n".join(written))


def _write(item: FilledFigure, folder: Path) -> list[Path]:
    stem = f"{item.number.lower().replace(' ', '-')}-{item.figure.name}"
    tables = [write_text(folder / f"{stem}.{suffix}", text) for suffix, text in item.files.items()]
    charts = [folder / f"{stem}.{suffix}" for suffix in ("svg", "pdf") if item.svg]
    for path in charts:
        save(str(item.svg), path)
    return tables + charts
