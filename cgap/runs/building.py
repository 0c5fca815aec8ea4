"""Download or simulate the standard datasets, and store them in one commit."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cgap.analysis.corpora import CORPORA, SHA256
from cgap.analysis.opening import writing
from cgap.derive.items import RECORDS
from cgap.derive.labels import Labels
from cgap.ingest.remote.download import Unreachable, download
from cgap.store.lake import GAMES, Lake
from cgap.store.writer import Writer


@dataclass
class BuildSummary:
    # One line or paragraph for each dataset that is in the store.
    loaded: dict[str, str] = field(default_factory=dict)
    # Why each of the others is not.
    missing: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        missing = (
            f"{name}: missing ({why}). Add it later with `cgap build {name}`."
            for name, why in self.missing.items()
        )
        return "\n".join([*self.loaded.values(), *missing])


def build_datasets(store: Path, datasets: Sequence[str], offline: bool = False) -> BuildSummary:
    """The named ones, or all that the store lacks."""
    lake, summary = Lake(store), BuildSummary()
    built, taken = [], set()
    if lake.exists():
        manifest = lake.manifest()
        built = manifest.built
        taken = {shard.name for shard in manifest.shards if shard.kind in (GAMES, RECORDS)}
    wanted: dict[str, list[Path]] = {}
    for name in datasets or CORPORA:
        if name in built and not datasets:
            summary.loaded[name] = f"{name}: already in the store"
            continue
        if name in taken and name not in built:
            summary.missing[name] = f"your own games have this name; `cgap drop {name}` frees it"
            continue
        try:
            wanted[name] = corpus_files(name, offline)
        except Unreachable as error:
            summary.missing[name] = str(error)
    if wanted:
        _load(lake.store, wanted, summary)
    return summary


def corpus_files(name: str, offline: bool = False) -> list[Path]:
    if not CORPORA[name].urls:
        return []
    if mirror := os.environ.get("CGAP_MIRROR"):
        folder = Path(mirror, name).expanduser()
        if not folder.is_dir():
            raise Unreachable(f"CGAP_MIRROR has no folder {folder}")
        return [folder]
    return download(CORPORA[name].urls, SHA256, offline=offline)


def _load(store: Path, wanted: dict[str, list[Path]], summary: BuildSummary) -> None:
    # Imported here, so that a build with nothing to do does not wait for numba.
    from cgap.agents.roster import find_player
    from cgap.agents.schedule import Schedule
    from cgap.runs.ingestion import ingest_into
    from cgap.runs.simulation import play
    from cgap.store.staging_area import staging_area

    writer, played = writing(store), {}
    with staging_area(writer) as area:
        for name in (name for name in wanted if CORPORA[name].pairings):
            teams = [list(map(find_player, pairing)) for pairing in CORPORA[name].pairings]
            schedule = Schedule(teams, CORPORA[name].n_games, seed=0)
            played[name] = play(area, name, schedule, is_built=True)
        with writer:
            for name, paths in wanted.items():
                built = writer.manifest.built
                writer.manifest.built = sorted({*built, name})
                if name in played:
                    result = played[name].publish(writer)
                else:
                    result = ingest_into(writer, paths, name, Labels(CORPORA[name].players))
                    result.strays.clear()
                if result.loaded + result.already_present:
                    result.notes += _unlike_the_paper(writer, name)
                    summary.loaded[name] = str(result)
                else:
                    summary.missing[name] = str(result.rejects[0] if result.rejects else "no games")
                    writer.manifest.built = built


def _unlike_the_paper(writer: Writer, name: str) -> Iterator[str]:
    expected = CORPORA[name].paper_counts
    # Once `cgap fetch paper` has replaced records by games, the records are no longer all there.
    if expected and not writer.shards(GAMES, name):
        games = [record["source_id"] for record in writer.read(RECORDS, name)]
        if (found := (len(set(games)), len(games))) != expected:
            yield (
                "the files give {:,} games and {:,} plays, but the paper has {:,} and {:,}, so "
                "these figures are not of the paper's corpus".format(*found, *expected)
            )
