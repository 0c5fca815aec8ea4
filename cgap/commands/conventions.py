"""An actor's conventions, in words."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from cgap.analysis.conventions.agreement import check_readings, peoples_readings
from cgap.analysis.conventions.discovery import Conventions, discover
from cgap.analysis.conventions.evidence import READS, SAYS
from cgap.analysis.conventions.gap_share import GapShare, explained_share
from cgap.analysis.conventions.moves import rows_behind
from cgap.analysis.conventions.sample import USUAL_GAMES, GameSampler, Sample
from cgap.analysis.conventions.wording import PEOPLE
from cgap.analysis.opening import open_for_analysis
from cgap.base.errors import CgapError
from cgap.base.output import replacing
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row
from cgap.base.words import count
from cgap.hanabi.kernels.engine import TRUNCATED
from cgap.reports.contents.conventions import RuleList, title_of
from cgap.store.lake import Lake

_TABLE = ("n_players", "variant", "hand_size")


def conventions(
    dataset: str,
    actor: str | None = None,
    *,
    against: str | None = None,
    partner: str | None = None,
    games: int = USUAL_GAMES,
    side: str | None = None,
    most: int | None = None,
    rows: StrPath | None = None,
    store: StrPath | None = None,
) -> RuleList:
    """Find what an actor's hints imply, and how it responds to hints, as ranked rules.

    actor:   an agent's name, or "human". By default, each actor of the dataset.
    against: another actor, or "people". Tests each one's way of reading hints on the other's hints.
    partner: only the actor's games with this partner.
    games:   the most games to search for each actor.
    side:    only "says" (what its hints mean) or only "reads" (how it responds to hints).
    most:    the most rules to list on each side.
    rows:    a Parquet file for the cards that the rules were found and measured on.
    """
    if games < 1:
        raise CgapError(f"--games must be at least 1, not {games}")
    if most is not None and most < 1:
        raise CgapError(f"--most must be at least 1, not {most}")
    if side not in (None, SAYS, READS):
        raise CgapError(f"--side is {SAYS} or {READS}, not {side!r}")
    if against and not actor:
        raise CgapError("--against goes with --actor")
    if rows and Path(rows).suffix.lower() != ".parquet":
        raise CgapError(f"--rows writes Parquet, so its name must end in .parquet: {rows}")
    found: list[Row] = []
    notes: list[str] = []
    leads: list[str] = []
    with open_for_analysis(store) as connection:
        sampler = GameSampler(connection, Lake(store_path(store)), games)
        samples = [sampler.sample(group) for group in _groups(sampler, dataset, actor, partner)]
        for sample in samples:
            if against:
                more, said = _against(sampler, sample, against)
            else:
                own = discover(connection, sample, [side] if side else [SAYS, READS])
                share = explained_share(connection, sample, own.shifts)
                more, said = _rule_rows(own, share, most), [_note(own)]
                if share.is_unexplained:
                    leads.append(f"{title_of(sample.key)}. {share.sentence}")
                elif share.sentence:
                    said = [f"{said[0]} {share.sentence}"]
            found, notes = found + more, notes + said
    if rows:
        with replacing(Path(rows)) as draft:
            pq.write_table(pa.concat_tables(map(rows_behind, samples)), draft, compression="zstd")
    return RuleList(found, notes, leads)


def _groups(
    sampler: GameSampler, dataset: str, actor: str | None, partner: str | None
) -> list[Row]:
    if groups := sampler.actors(dataset, actor, partner):
        return groups
    if not (known := sampler.actors(dataset)):
        datasets = _values_of(sampler.actors(None), "dataset")
        raise CgapError(f"no dataset {dataset!r} has games with their hints. These do: {datasets}")
    wanted = f"{actor or 'any actor'}{f' with {partner}' if partner else ''}"
    raise CgapError(
        f"{dataset} has no counted game of {wanted}. Its actors are: {_values_of(known, 'actor')}"
    )


def _values_of(groups: Sequence[Row], column: str) -> str:
    return ", ".join(sorted({group[column] for group in groups})) or "none"


def _rule_rows(found: Conventions, share: GapShare, most: int | None) -> list[Row]:
    totals = {
        "bits_per_hint": sum(finding.row["bits"] for finding in found.on(SAYS)) or None,
        "partners_gap": share.partners_gap,
        "gap_share": share.share,
    }
    return [finding.row | totals for finding in found.leading(most)]


def _against(sampler: GameSampler, sample: Sample, other: str) -> tuple[list[Row], list[str]]:
    connection, key = sampler.connection, sample.key
    anywhere = sampler.actors(None, other)
    if other == PEOPLE and not anywhere:
        if not (readings := peoples_readings(key)):
            return [], [f"{title_of(key)}: people's rules are known for the standard game only."]
        return [finding.row for finding in check_readings(connection, readings, sample)], []
    if not anywhere:
        actors = _values_of(sampler.actors(None), "actor")
        raise CgapError(f"no actor is called {other!r}. Give {PEOPLE}, or one of: {actors}")
    alike = [group for group in anywhere if all(group[name] == key[name] for name in _TABLE)]
    groups = [group for group in alike if group["dataset"] == key["dataset"]] or alike
    if not groups:
        return [], [f"{title_of(key)}: {other} has no games of this table size and variant."]
    own = discover(connection, sample, [READS])
    rows: list[Row] = []
    notes = [_note(own)]
    for group in groups:
        theirs = discover(connection, sampler.sample(group), [READS])
        is_same = theirs.sample.key == key
        notes += [] if is_same else [_note(theirs)]
        for reader, sender in [(own, theirs), (theirs, own)][: 1 if is_same else 2]:
            readings = [finding.row for finding in reader.findings]
            rows += [finding.row for finding in check_readings(connection, readings, sender.sample)]
    return rows, notes


def _note(found: Conventions) -> str:
    n_truncated = int((found.sample.batch.outcomes["end_reason"] == TRUNCATED).sum())
    cut = f" This covers {count(n_truncated, 'game')} cut short." * bool(n_truncated)
    return f"{title_of(found.sample.key)}. {found.note}{cut}"
