"""The report: choose its figures for what a store holds, fill them, and render the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, count

import duckdb

from cgap.analysis.corpora import CONTROLS, CORPORA, PAPER_DATASETS
from cgap.analysis.fetching import fetching, for_datasets
from cgap.base.definitions import GAME_GRAIN, query_text
from cgap.base.sql import Row
from cgap.hanabi.game import STANDARD_VARIANT
from cgap.reports.contents import appendix, main
from cgap.reports.examples import Examples
from cgap.reports.figure import Figure, LaidOut
from cgap.reports.names import PUBLISHED, SETTINGS, Names, mark_of
from cgap.reports.pages import render
from cgap.store.lake import Lake

# People first, then agents. The user's own datasets come before all of these.
_ORDER = ("hanab-live", "hanabidata", "ah2ac2", "rule-agents", "eger-agents", "jaxmarl", "ladder")


@dataclass
class Report:
    datasets: Sequence[str]
    # Whether the user chose them.
    is_chosen: bool
    # Figures that go before the usual ones, such as a study's arms.
    leading: Sequence[LaidOut] = ()
    sections: dict[str, list[LaidOut]] = field(default_factory=dict)
    appendix: dict[str, list[LaidOut]] = field(default_factory=dict)

    @property
    def figures(self) -> list[LaidOut]:
        return [*self.leading, *chain(*self.sections.values(), *self.appendix.values())]

    def render(self, connection: duckdb.DuckDBPyConnection, lake: Lake) -> str:
        standard = [
            name for name in lake.manifest().built if name in CORPORA and name in self.datasets
        ]
        is_standard = bool(standard) and not self.is_chosen
        controls = [name for name in CONTROLS if name in standard]
        ordinary = [name for name in self.datasets if name not in controls]
        papers = [
            name
            for name in ordinary
            if name in PAPER_DATASETS and (name in standard or name not in CORPORA)
        ]

        names = Names({name: CORPORA[name].title for name in standard})
        plan: list[tuple[str, bool, Figure, Sequence[str]]] = []
        plan.append(("", False, main.headline(names, is_standard), ordinary))
        plan += [(s, False, f, ordinary) for s, figures in main.SECTIONS.items() for f in figures]
        plan.append(("Controls", False, main.CONTROL, controls))
        plan += [
            (s, True, f, ordinary) for s, figures in appendix.SECTIONS.items() for f in figures
        ]
        plan += [("The paper, checked", True, f, papers) for f in appendix.PAPER]
        plan = [entry for entry in plan if entry[3] or not entry[0]]

        codes = [for_datasets(figure.code, datasets) for *_, figure, datasets in plan]
        extras = ["from game_counts", query_text("report_examples"), "from dominant_players"]
        with fetching(connection, self.datasets, [*extras[:2], *codes, extras[2]]) as fetched:
            counts = fetched[0].result()
            names.learn(counts)
            examples = Examples(fetched[1].result(), lake)
            for item in self.leading:
                item.names = names
            # Charts are drawn while later rows are still being fetched.
            for (section, is_table, figure, _), code, rows in zip(
                plan, codes, fetched[2:], strict=False
            ):
                if found := rows.result():
                    item = LaidOut(figure, code, _in_order(found), names)
                    (self.appendix if is_table else self.sections).setdefault(section, []).append(
                        item
                    )
                    examples.find(item)
                    item.svg  # noqa: B018 (draws it)
            dominated = [row for row in fetched[-1].result() if row["partner"] is None]
        self._number()
        return render(
            "report.html",
            report=self,
            top=[*self.leading, *self.sections.get("", [])],
            today=date.today(),
            names=names,
            counts=counts,
            dominated=[row for row in dominated if row["gap_without_top_two"] is not None],
            examples=examples,
            scenes=examples.scenes(),
            is_standard=is_standard,
            corpora={name: CORPORA[name] for name in _ORDER if name in standard},
            missing=[name for name in CORPORA if is_standard and name not in self.datasets],
        )

    def _number(self) -> None:
        figures, tables = count(1), count(1)
        for item in chain(self.leading, *self.sections.values()):
            item.number = f"Figure {next(figures)}"
        for item in chain(*self.appendix.values()):
            item.number = f"Table {next(tables)}"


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
