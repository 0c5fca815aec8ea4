"""The report's first figure, whose title is its headline."""

from collections.abc import Collection, Mapping, Sequence

from cgap.analysis.corpora import CORPORA, PAPER_DATASETS, Corpus
from cgap.base.definitions import GRAIN
from cgap.base.sql import Row, quote
from cgap.reports.charts.rows import dots
from cgap.reports.contents import findings
from cgap.reports.contents.columns import GAP, GAP_COLUMNS, PAPERS_GAP
from cgap.reports.examples import ExampleRule
from cgap.reports.figure import Figure
from cgap.reports.lines import Line
from cgap.reports.names import PUBLISHED, SETTINGS, Names, mark_of
from cgap.reports.numbers import POINTS, number


def headline(names: Names, corpora: Mapping[str, Corpus], with_paper: bool) -> Figure:
    """`corpora` are the standard datasets that the report has."""

    def label(row: Row) -> str:
        if mark_of(row) == PUBLISHED:
            return f"{CORPORA[row['dataset']].title} (not loaded)"
        is_agent = row["setting"] == "human-ai" and row["actor_kind"] == "agent"
        return names.dataset(row) + (": the agents' plays" if is_agent else "")

    selected = [name for name, corpus in corpora.items() if corpus.is_selected]
    return Figure(
        "gap",
        lambda lines, _: answer(lines, selected),
        "Right of zero, plays succeed more often than the hints alone allow. A row pools all "
        "such plays in its dataset.",
        _beside_the_paper(corpora) if with_paper else "from gap_by_setting where {chosen}",
        label,
        (GAP, *[PAPERS_GAP] * with_paper, *GAP_COLUMNS[1:]),
        dots,
        heading=lambda _, row: SETTINGS[row["setting"]].meaning.capitalize(),
        order=lambda row: list(SETTINGS).index(row["setting"]),
        examples=ExampleRule(most=8),
        topic="the gap by setting",
    )


def _beside_the_paper(loaded: Collection[str]) -> str:
    """A user's own games may have the name of a corpus that is not loaded."""
    listed = ", ".join(quote(name) for name in PAPER_DATASETS if name in loaded)
    is_loaded = f"dataset in [{listed}]"
    return (
        f"from gap_by_setting\nleft join (from paper_gaps where {is_loaded})\n"
        f"    using ({', '.join(GRAIN)})\nwhere {{chosen}}\n"
        f"union all by name\nfrom paper_gaps where not {is_loaded}"
    )


def answer(lines: Sequence[Line], selected: Collection[str] = ()) -> str:
    """The gap in each setting. Datasets `selected` for their scores count only if all are."""
    measured = [line for line in lines if mark_of(line.row) != PUBLISHED]
    if not measured:
        return "No play has been measured here yet"
    sound = [line for line in measured if line.row["dataset"] not in selected]
    return _by_setting(sound) if sound else f"{_by_setting(measured)}, in high-scoring games"


def _by_setting(lines: Sequence[Line]) -> str:
    """Among people and agents, the people's gap."""
    groups = [[one for one in lines if mark_of(one.row) == mark] for mark in SETTINGS.values()]
    groups = [_at_the_most_played_table(group) for group in groups if group]
    if not groups:
        return findings.spread("The gap")(lines, [GAP])
    if sum(map(len, groups)) == 1:
        return f"Plays by {_who(groups[0][0])} {findings.how_often(groups[0][0])}"
    parts = [f"{_span(g, ' points' * (g is groups[0]))} {_whose(g)}" for g in groups]
    return "The gap is " + ", and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _at_the_most_played_table(lines: Sequence[Line]) -> list[Line]:
    """Table sizes and variants do not mix."""
    usual = findings.table_of(max(lines, key=lambda line: line.size))
    return [line for line in lines if findings.table_of(line) == usual]


def _who(line: Line) -> str:
    return mark_of(line.row).meaning + findings.table_of(line)


def _whose(lines: Sequence[Line]) -> str:
    """A range is over whole datasets. Single players may lie far outside it."""
    return f"{f'in {len(lines)} datasets of' if lines[1:] else 'for'} {_who(lines[0])}"


def _span(lines: Sequence[Line], unit: str) -> str:
    if len(lines) == 1:
        return GAP.told(lines[0].row, unit)
    low, high = (number(end(one.row["gap"] for one in lines), POINTS) for end in (min, max))
    return (low if low == high else f"between {low} and {high}") + unit
