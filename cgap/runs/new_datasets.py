"""Play into datasets that do not exist yet.

An agent may have been edited since it last played, so such games never join earlier ones.
"""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from cgap.agents.schedule import Schedule
from cgap.analysis.evaluations import SIDE_DATASETS
from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.runs.simulation import play, publish, raise_if_stopped
from cgap.store.lake import Manifest
from cgap.store.staging_area import staging_area


def play_into_new(
    store: Path,
    stem: str,
    schedules: Mapping[str, Schedule],
    workers: int | None = None,
    *,
    is_exact: bool = False,
) -> str:
    """Returns the name: `stem`, or that with a number unless `is_exact`.

    schedules: by the suffix of their dataset's name, which is "" or one of SIDE_DATASETS.
    """
    writer, played = writing(store), {}
    with staging_area(writer) as area:
        name = _free_name(stem, area.manifest)
        if is_exact and name != stem:
            raise CgapError(f"the dataset {stem} exists, and these games need a new one")
        for suffix, schedule in schedules.items():
            played[suffix] = play(area, name + suffix, schedule, schedule.workers(workers))
            if played[suffix].rejects:
                break
        with writer:
            # Another command may have taken the name meanwhile.
            name = _free_name(stem, writer.manifest)
            for suffix, games in played.items():
                summary = publish(writer, games, schedules[suffix], name + suffix)
    raise_if_stopped(summary)
    return name


def _free_name(stem: str, manifest: Manifest) -> str:
    taken = {shard.name for shard in manifest.shards}
    names = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(n for n in names if taken.isdisjoint(n + end for end in ("", *SIDE_DATASETS)))
