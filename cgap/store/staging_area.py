"""Stage games without the store's lock, so that a slow agent keeps no other writer waiting."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cgap.base.temporary import temporary_folder
from cgap.base.workers import Mapper
from cgap.derive.batch import to_games
from cgap.derive.items import Item, Job, Rejected
from cgap.derive.labels import Labels, check_dataset_name
from cgap.store.lake import Manifest, read_shard
from cgap.store.loading import Summary, destination_in, publish_all, with_progress
from cgap.store.staging import Destination, Staged, stage
from cgap.store.writer import Writer


@dataclass(frozen=True)
class StagedGames:
    to: Destination
    results: list[Staged]

    @property
    def rejects(self) -> list[Rejected]:
        return [reject for staged in self.results for reject in staged.rejects]

    def publish(self, writer: Writer, dataset: str | None = None) -> Summary:
        """They are staged again if the dataset's name or the store's key is not as foreseen."""
        to = destination_in(writer, dataset or self.to.dataset, self.to.labels)
        if replace(self.to, folder=to.folder) != to:
            jobs = (Job(partial(self._items, staged), staged.size) for staged in self.results)
            return publish_all(writer, to, (stage(to, job) for job in jobs))
        for file in list(self.to.folder.iterdir()):
            file.rename(to.folder / file.name)
        return publish_all(writer, to, self.results)

    def _items(self, staged: Staged) -> Iterator[Item]:
        for each in staged.shards:
            yield from to_games(read_shard(self.to.folder / each.shard.file)[0])
        yield from staged.rejects


@dataclass(frozen=True)
class StagingArea:
    folder: Path
    # As it was when staging began.
    manifest: Manifest

    def stage(
        self, dataset: str, jobs: Iterable[Job], on_workers: Mapper, total: int, is_built: bool
    ) -> StagedGames:
        """Stops after the first job that has a reject."""
        check_dataset_name(dataset)
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        is_built = is_built or dataset in self.manifest.built
        to, results = Destination(dataset, Labels(), self.manifest.key, folder, is_built), []
        for staged in with_progress(on_workers(partial(stage, to), jobs), dataset, total, " games"):
            results.append(staged)
            if staged.rejects:
                break
        return StagedGames(to, results)


@contextmanager
def staging_area(writer: Writer) -> Iterator[StagingArea]:
    """For a writer that has not been entered. A store that it would refuse is refused now."""
    manifest = writer.foreseen_manifest()
    writer.lake.store.mkdir(parents=True, exist_ok=True)
    with temporary_folder(writer.lake.store) as folder:
        yield StagingArea(folder, manifest)
