"""Load the standard datasets."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cgap.analysis.corpora import CORPORA, SHA256
from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.words import listed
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


def build(
    datasets: Sequence[str] = (), *, store: StrPath | None = None, offline: bool = False
) -> BuildSummary:
    """Load the named standard datasets, or all that the store lacks.

    `$CGAP_MIRROR` names a folder, with one subfolder a dataset, to read instead of downloading.
    A dataset that cannot be had is reported, and the others load.
    """
    datasets = listed(datasets)
    if unknown := [name for name in datasets if name not in CORPORA]:
        raise CgapError(f"{unknown[0]} is not a standard dataset. They are: {', '.join(CORPORA)}")
    lake, summary = Lake(store_path(store)), BuildSummary()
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
    from cgap.commands.ingest import ingest_into
    from cgap.commands.simulate import simulate_into

    with writing(store) as writer:
        for name, paths in wanted.items():
            corpus, built = CORPORA[name], writer.manifest.built
            writer.manifest.built = sorted({*built, name})
            if corpus.pairings:
                pairings = [list(map(find_player, pairing)) for pairing in corpus.pairings]
                result = simulate_into(writer, name, pairings, corpus.n_games, seed=0)
            else:
                result = ingest_into(writer, paths, name, Labels(corpus.players))
                result.strays.clear()
            if not result.loaded + result.already_present:
                summary.missing[name] = str(result.rejects[0] if result.rejects else "no games")
                writer.manifest.built = built
                continue
            result.notes += _unlike_the_paper(writer, name)
            summary.loaded[name] = str(result)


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
