"""Read logs, on as many workers as their size is worth, into an open writer."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cgap.base.errors import CgapError
from cgap.base.workers import Workers
from cgap.derive import logger_faults
from cgap.derive.items import Job
from cgap.derive.labels import Labels
from cgap.ingest.containers.unpacking import Unpacker
from cgap.ingest.formats import hle_parameters
from cgap.ingest.formats.hanab_live_export import exported_forms
from cgap.ingest.planning import plan
from cgap.store.lake import GAMES
from cgap.store.loading import Summary, load
from cgap.store.recognition import Recogniser
from cgap.store.writer import Writer

# In bytes. Logs larger than the first are read in threads, and larger than the second in processes.
_MIDDLING_INGEST, _BIG_INGEST = 20 << 20, 1 << 30


def ingest_into(
    writer: Writer,
    paths: Sequence[Path],
    dataset: str,
    labels: Labels,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    unpacker = Unpacker(writer.scratch)
    work = plan(unpacker.files(paths))
    pool = Workers.choose(workers, scheduler, is_big=work.n_bytes > _BIG_INGEST)
    if not workers and not scheduler and _MIDDLING_INGEST < work.n_bytes <= _BIG_INGEST:
        pool = Workers.threads()
    shards, key = tuple(writer.shards(GAMES, dataset)), writer.manifest.key
    recognise = Recogniser(
        writer.lake.store, shards, key, exported_forms, work.has_export_without_ids
    )
    with pool.started() as on_workers:
        summary = load(
            writer,
            dataset,
            (Job(partial(recognise, job.items), job.size) for job in work.jobs(on_workers)),
            labels=labels,
            on_workers=on_workers,
            total=work.n_bytes,
            unit="B",
            files=[*unpacker.opened, *(str(path.resolve()) for path in paths)],
        )
    summary.strays = work.strays
    for checks in (logger_faults, hle_parameters):
        for objection in checks.errors_in(summary.findings):
            raise CgapError(f"{objection}. Nothing was stored.")
        summary.notes += checks.notes_on(summary.findings)
    return summary
