"""The report: which figures it has, the queries that they need, and the page."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from markupsafe import Markup

from cgap.analysis.corpora import CONTROLS, CORPORA, PAPER_DATASETS, RETRAINED
from cgap.base.definitions import GAME_GRAIN, query_text
from cgap.base.shell import command, quoted
from cgap.base.sql import Row, for_datasets
from cgap.base.words import listing
from cgap.hanabi.game import STANDARD_VARIANT
from cgap.reports.contents import appendix, main, offbelief, proxy
from cgap.reports.contents.headline import headline
from cgap.reports.figure import Figure, FilledFigure
from cgap.reports.names import SETTINGS, Names
from cgap.reports.pages import render
from cgap.reports.real_moves import real_moves

# People first, then agents. The user's own datasets come before all of these.
_ORDER = (
    *("hanab-live", "hanabidata", "ah2ac2", "rule-agents", "eger-agents", "jaxmarl"),
    *CONTROLS,
    *RETRAINED,
)
_EXAMPLES, _DOMINATED = query_text("report_examples"), "from dominant_players where partner is null"


class Sampling(NamedTuple):
    # About how many games of a large dataset are taken, and for each the k of "one game in k".
    size: int
    steps: dict[str, int]


class Scope(NamedTuple):
    """What a report is about, beyond its datasets."""

    # The user chose it.
    is_chosen: bool
    # If it is not about whole datasets as stored, the options that give `cgap sql` its games.
    options: Mapping[str, Sequence[str]] = {}
    # A condition leaves out some plays of its games.
    splits_games: bool = False
    shows_names: bool = False
    # For each dataset in which cgap cannot tell who is who, what it asks.
    unidentified: Sequence[str] = ()
    notices: Sequence[str] = ()


class _Planned(NamedTuple):
    # The page's top has no title.
    section: str
    figure: Figure
    datasets: Sequence[str]
    takes_all: bool = False
    is_appendix: bool = False

    @property
    def sql(self) -> str:
        return for_datasets(self.figure.code, self.datasets)


class Report:
    def __init__(
        self, counts: Sequence[Row], datasets: Sequence[str], built: Collection[str], scope: Scope
    ) -> None:
        """`counts` are rows of `game_counts`, and `built` the store's standard datasets."""
        self.counts, self.datasets, self.scope = counts, datasets, scope
        self.flow: FilledFigure | None = None
        self.corpora = {n: CORPORA[n] for n in _ORDER if n in built and n in datasets}
        self.is_standard = bool(self.corpora) and not scope.is_chosen
        self.names = Names({name: corpus.title for name, corpus in self.corpora.items()})
        self.names.learn(counts)
        self._planned = [entry for entry in self._plan() if entry.datasets or not entry.section]
        self._dominated: list[Row] = []
        self.sections: dict[str, list[FilledFigure]] = {"": []}
        self.appendix: dict[str, list[FilledFigure]] = {}

    @property
    def figures(self) -> list[FilledFigure]:
        return list(
            chain(filter(None, [self.flow]), *self.sections.values(), *self.appendix.values())
        )

    def lead_with(self, figures: Sequence[FilledFigure], flow: FilledFigure | None) -> None:
        self.flow = flow
        for item in figures:
            item.names = self.names
        self.sections[""] += figures

    @property
    def real_moves(self) -> list[Row]:
        return real_moves(self.figures)

    @property
    def sets_agents_apart(self) -> bool:
        return len(self.main_datasets) < len(self.datasets)

    @property
    def main_datasets(self) -> Sequence[str]:
        """All but the controls and the retrained agents."""
        return self._planned[0].datasets

    @property
    def queries(self) -> dict[str, bool]:
        """In the order in which they are needed, and whether each must have every game."""
        whole = {entry.sql for entry in self._planned if entry.takes_all} | {_DOMINATED}
        queries = [_EXAMPLES, *(entry.sql for entry in self._planned), _DOMINATED]
        return {query: query in whole for query in queries}

    def draw_main(self, rows_for: Callable[[str], list[Row]], sampling: Sampling) -> None:
        """`rows_for` gives the rows of one of `queries`. This settles `real_moves`."""
        self._draw([entry for entry in self._planned if not entry.is_appendix], rows_for, sampling)

    def draw_appendix(self, rows_for: Callable[[str], list[Row]], sampling: Sampling) -> None:
        self._draw([entry for entry in self._planned if entry.is_appendix], rows_for, sampling)
        self._dominated = rows_for(_DOMINATED)

    def render(self, conventions: Markup, scenes: Sequence[Row]) -> str:
        self._number()
        missing = {name: corpus for name, corpus in CORPORA.items() if name not in self.datasets}
        return render(
            "report.html",
            report=self,
            today=date.today(),
            counts=self.counts,
            dominated=[row for row in self._dominated if row["gap_without_top_two"] is not None],
            verdicts=self._verdicts(),
            conventions=conventions,
            scenes=scenes,
            missing=missing if self.is_standard else {},
        )

    def _draw(
        self, entries: Sequence[_Planned], rows_for: Callable[[str], list[Row]], sampling: Sampling
    ) -> None:
        for entry in (entry for entry in entries if rows_for(entry.sql)):
            item = self._add(entry, rows_for(entry.sql))
            options = dict(self.scope.options)
            if not entry.takes_all and (note := _sample_note(item, sampling.steps)):
                item.note, options["sample"] = note, [str(sampling.size)]
            if options:
                item.code = f"{command('sql', **options)} {quoted(item.code)}"
            item.candidates = rows_for(_EXAMPLES)

    def _plan(self) -> Iterator[_Planned]:
        controls = [name for name in CONTROLS if name in self.corpora]
        retrained = [name for name in RETRAINED if name in self.corpora]
        # These were made to have a known gap. Alone, they mislead nobody.
        apart = controls + retrained
        ordinary = [name for name in self.datasets if name not in apart] or apart
        # A user's own games may have the name of a corpus.
        papers = [
            n for n in ordinary if n in PAPER_DATASETS and (n in self.corpora) == (n in CORPORA)
        ]
        first = headline(self.names, self.corpora, self.is_standard)
        yield _Planned("", first, ordinary, takes_all=True)
        ladder = offbelief.WITHOUT_THE_PAPER if self.scope.options else offbelief.LADDER
        yield _Planned(offbelief.SECTION, ladder, retrained)
        for section, figures in main.SECTIONS.items():
            yield from (_Planned(section, figure, ordinary) for figure in figures)
        yield _Planned("Controls", main.CONTROL, controls)
        for section, figures, datasets in (
            ("More on the gap", appendix.GAPS, ordinary),
            ("More on the players", appendix.PLAYERS, ordinary),
            (proxy.SECTION, proxy.FIGURES, ordinary if self.is_standard else ()),
            ("The data", appendix.DATA, self.datasets),
            ("The paper, checked", appendix.PAPER, () if self.scope.options else papers),
        ):
            for figure in figures:
                yield _Planned(
                    section, figure, datasets, figures is appendix.DATA, is_appendix=True
                )

    def _add(self, entry: _Planned, rows: list[Row]) -> FilledFigure:
        item = FilledFigure(entry.figure, entry.sql, _in_order(rows), self.names)
        part = self.appendix if entry.is_appendix else self.sections
        part.setdefault(entry.section, []).append(item)
        item.svg, item.wide_svg  # noqa: B018 (draws them now)
        return item

    def _verdicts(self) -> Counter[str]:
        """How many of the paper's numbers have each, of those that could be checked."""
        found = Counter[str]()
        for item in (item for item in self.figures if item.figure.name == "verdicts"):
            for row in (row for row in item.rows if row["verdict"] != "no_data"):
                found[row["verdict"]] += row["n"]
        return found

    def _number(self) -> None:
        for place, item in enumerate(chain(*self.sections.values()), 1):
            item.number = f"Figure {place}"
        for place, item in enumerate(chain(*self.appendix.values()), 1):
            item.number = f"{'Figure' if item.svg else 'Table'} A{place}"


def _sample_note(item: FilledFigure, steps: dict[str, int]) -> str:
    present = {row["dataset"] for row in item.rows}
    parts = [f"one game in {k} of {name}" for name, k in steps.items() if name in present]
    return f"From a random sample: {listing(parts)}." if parts else ""


def _in_order(rows: list[Row]) -> list[Row]:
    def place(row: Row) -> tuple[object, ...]:
        return (
            row.get("variant") not in (STANDARD_VARIANT, None),
            _ORDER.index(row["dataset"]) if row["dataset"] in _ORDER else -1,
            row["dataset"],
            list(SETTINGS).index(row["setting"]) if row.get("setting") else 0,
            *(row.get(name) or "" for name in GAME_GRAIN),
            row.get("actor_kind") != "human",
        )

    return sorted(rows, key=place)
