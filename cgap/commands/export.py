"""Take things out of the store, with people under their aliases."""

from collections.abc import Sequence

from cgap.base.paths import StrPath
from cgap.commands.export_rows import export_rows


def export(
    name: str, out: StrPath, *, datasets: Sequence[str] = (), store: StrPath | None = None
) -> int:
    """Write `name` to `out`, and return the number of rows or games."""
    datasets = [datasets] if isinstance(datasets, str) else datasets
    return export_rows(name, out, datasets=datasets, store=store)
