"""The report: choose its figures for what a store holds, fill them, and render the page."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from datetime import date
from itertools import chain
from typing import NamedTuple

import duckdb
from markupsafe import Markup

from cgap.analysis.corpora import CONTROLS, CORPORA, PAPER_DATASETS
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.page_queries import for_datasets, running_queries
from cgap.base.definitions import GAME_GRAIN, query_text
from cgap.base.sql import Row, rows_of
from cgap.base.words import listing
from cgap.base.workers import background_executor
from cgap.hanabi.game import STANDARD_VARIANT
from cgap.reports.contents import appendix, main, proxy
from cgap.reports.examples import Examples, with_scenes
from cgap.reports.figure import Figure, FilledFigure
from cgap.reports.names import PUBLISHED, SETTINGS, Names, mark_of
from cgap.reports.pages import render
from cgap.store.lake import Lake
from cgap.store.sampling import copy_sample, sample_steps

# The answer and the counts take every game. Other figures take about this many of a large dataset.
SAMPLE = 100_000
# From this many games on, conventions and scenes are made in a second process.
_BIG_REPORT = 5_000
# People first, then agents. The user's own datasets come before all of these.
_ORDER = ("hanab-live", "hanabidata", "ah2ac2", "rule-agents", "eger-agents", "jaxmarl", "ladder")
_EXAMPLES, _DOMINATED = query_text("report_examples"), "from dominant_players where partner is null"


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
    def __init__(self, lake: Lake, datasets: Sequence[str], is_chosen: bool) -> None:
        """`is_chosen` is whether the user chose what the report is about."""
        self._lake, self.datasets, self.is_chosen = lake, datasets, is_chosen
        built = lake.manifest().built
        self.corpora = {n: CORPORA[n] for n in _ORDER if n in built and n in datasets}
        self.is_standard = bool(self.corpora) and not is_chosen
        self.names = Names({name: corpus.title for name, corpus in self.corpora.items()})
        self.sections: dict[str, list[FilledFigure]] = {"": []}
        self.appendix: dict[str, list[FilledFigure]] = {}

    @property
    def figures(self) -> list[FilledFigure]:
        return list(chain(*self.sections.values(), *self.appendix.values()))

    def lead_with(self, figures: Sequence[FilledFigure]) -> None:
        for item in figures:
            item.names = self.names
        self.sections[""] += figures

    def render(self, connection: duckdb.DuckDBPyConnection, sample_size: int = SAMPLE) -> str:
        counts = rows_of(connection, for_datasets("from game_counts where {chosen}", self.datasets))
        self.names.learn(counts)
        plan = [entry for entry in self._plan() if entry.datasets or not entry.section]
        with background_executor(
            is_big=sum(row["n_games"] for row in counts) >= _BIG_REPORT
        ) as helper:
            conventions = helper.submit(_conventions, self._lake, plan[0].datasets, self.names)
            steps = sample_steps(connection, sample_size, self.datasets)
            with self._fetched(connection, plan, steps) as rows:
                examples = Examples(rows[_EXAMPLES].result())

                def add(entries: Iterable[_Planned]) -> None:
                    for entry in (entry for entry in entries if rows[entry.sql].result()):
                        item = self._add(entry, rows[entry.sql].result())
                        _note_sample(item, {} if entry.takes_all else steps, sample_size)
                        examples.find(item)

                add(entry for entry in plan if not entry.is_appendix)
                scenes = helper.submit(with_scenes, self._lake, examples.plays)
                add(entry for entry in plan if entry.is_appendix)
                dominated = rows[_DOMINATED].result()
            self._number()
            return render(
                "report.html",
                report=self,
                today=date.today(),
                counts=counts,
                dominated=[row for row in dominated if row["gap_without_top_two"] is not None],
                conventions=conventions.result(),
                examples=examples,
                scenes=scenes.result(),
                missing=[n for n in CORPORA if self.is_standard and n not in self.datasets],
            )

    @contextmanager
    def _fetched(
        self, connection: duckdb.DuckDBPyConnection, plan: Sequence[_Planned], steps: dict[str, int]
    ) -> Iterator[dict[str, Future[list[Row]]]]:
        """The rows of each query, as they come."""
        queries = [_EXAMPLES, *(entry.sql for entry in plan), _DOMINATED]
        of_all: dict[str, Future[list[Row]]] = {}
        if steps:
            whole = [_DOMINATED, *(entry.sql for entry in plan if entry.takes_all)]
            with running_queries(connection, self.datasets, whole) as of_all:
                wait(of_all.values())
        sample = copy_sample(connection, steps, self.datasets)
        rest = [query for query in queries if query not in of_all]
        with running_queries(connection, self.datasets, rest, sample) as of_sample:
            yield of_all | of_sample

    def _plan(self) -> Iterator[_Planned]:
        controls = [name for name in CONTROLS if name in self.corpora]
        # Alone, a control misleads nobody.
        ordinary = [name for name in self.datasets if name not in controls] or controls
        # A user's own games may have the name of a corpus.
        papers = [
            n for n in ordinary if n in PAPER_DATASETS and (n in self.corpora) == (n in CORPORA)
        ]
        yield _Planned("", main.headline(self.names, self.is_standard), ordinary, takes_all=True)
        for section, figures in main.SECTIONS.items():
            yield from (_Planned(section, figure, ordinary) for figure in figures)
        yield _Planned("Controls", main.CONTROL, controls)
        for section, figures, datasets in (
            ("More on the gap", appendix.GAPS, ordinary),
            ("More on the players", appendix.PLAYERS, ordinary),
            (proxy.SECTION, proxy.FIGURES, ordinary if self.is_standard else ()),
            ("The data", appendix.DATA, self.datasets),
            ("The paper, checked", appendix.PAPER, papers),
        ):
            for figure in figures:
                yield _Planned(
                    section, figure, datasets, figures is appendix.DATA, is_appendix=True
                )

    def _add(self, entry: _Planned, rows: list[Row]) -> FilledFigure:
        item = FilledFigure(entry.figure, entry.sql, _in_order(rows), self.names)
        part = self.appendix if entry.is_appendix else self.sections
        part.setdefault(entry.section, []).append(item)
        item.svg  # noqa: B018 (draws it now)
        return item

    def _number(self) -> None:
        for place, item in enumerate(chain(*self.sections.values()), 1):
            item.number = f"Figure {place}"
        for place, item in enumerate(chain(*self.appendix.values()), 1):
            item.number = f"{'Figure' if item.svg else 'Table'} A{place}"


def _conventions(lake: Lake, datasets: Sequence[str], names: Names) -> Markup:
    # Imported here, since they wait for numba.
    from cgap.analysis.conventions.sample import GameSampler
    from cgap.analysis.conventions.summaries import leading_conventions
    from cgap.reports.contents.conventions import report_section

    with open_for_analysis(lake.store) as connection:
        return report_section(leading_conventions(GameSampler(connection, lake), datasets), names)


def _note_sample(item: FilledFigure, steps: dict[str, int], size: int) -> None:
    present = {row["dataset"] for row in item.rows}
    if parts := [f"one game in {k} of {name}" for name, k in steps.items() if name in present]:
        item.note = f"From a random sample: {listing(parts)}."
        item.code = shlex.join(["cgap", "sql", "--sample", str(size), item.code])


def _in_order(rows: list[Row]) -> list[Row]:
    def place(row: Row) -> tuple[object, ...]:
        return (
            mark_of(row) == PUBLISHED,
            row.get("variant") not in (STANDARD_VARIANT, None),
            _ORDER.index(row["dataset"]) if row["dataset"] in _ORDER else -1,
            row["dataset"],
            list(SETTINGS).index(row["setting"]) if row.get("setting") else 0,
            *(row.get(name) or "" for name in GAME_GRAIN),
            row.get("actor_kind") != "human",
        )

    return sorted(rows, key=place)
