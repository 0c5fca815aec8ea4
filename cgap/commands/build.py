"""Load the standard datasets."""

from collections.abc import Sequence

from cgap.analysis.corpora import CORPORA
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.words import listed
from cgap.runs.building import BuildSummary, build_datasets


def build(
    datasets: Sequence[str] = (), *, store: StrPath | None = None, offline: bool = False
) -> BuildSummary:
    """Load the named standard datasets, or all that the store lacks.

    `$CGAP_MIRROR` names a folder to read instead of downloading, with a subfolder for each dataset.
    If a dataset is unavailable, the summary says so, and the others are still loaded.
    """
    datasets = listed(datasets)
    if unknown := [name for name in datasets if name not in CORPORA]:
        raise CgapError(f"{unknown[0]} is not a standard dataset. They are: {', '.join(CORPORA)}")
    return build_datasets(store_path(store), datasets, offline)
