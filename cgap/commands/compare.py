"""The difference between two agents, datasets or SQL conditions."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cgap.agents.clones.clone import PROXY
from cgap.agents.panel import PANEL_DECKS
from cgap.analysis.comparison import Comparison, Contrast, Side, compare_sides
from cgap.analysis.estimates import Inference
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.prediction import rank
from cgap.analysis.selection.moves import Selection, select_moves
from cgap.analysis.sides import Sides, evaluated
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import equal_to
from cgap.base.words import listed
from cgap.commands.evaluate import play_panel
from cgap.commands.predict import with_proxy
from cgap.reports.contents import studies
from cgap.reports.results import Result
from cgap.store.lake import Lake


class Comparisons(Result):
    """Its rows are the summaries. As a sequence, it has each `Comparison` with its strata."""

    def __init__(self, comparisons: Sequence[Comparison], notes: Sequence[str]) -> None:
        summaries = [comparison.summary for comparison in comparisons]
        super().__init__(summaries, studies.difference(comparisons[0].measure), notes)
        self._comparisons = comparisons

    def __iter__(self) -> Iterator[Comparison]:
        return iter(self._comparisons)

    def __getitem__(self, key: Any) -> Any:
        return self.rows[key] if isinstance(key, str) else self._comparisons[key]


def compare(
    a: object,
    b: object,
    *,
    where: str | Sequence[str] | None = None,
    measure: str = "play",
    strata: str | None = None,
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    pool: bool = False,
    cluster: str | None = None,
    method: str = "jackknife",
    games: int | None = None,
    n_players: int | None = None,
    with_people: bool = False,
    seed: int = 0,
    store: StrPath | None = None,
) -> Comparisons:
    """A's gap or score minus B's. Each is a dataset, an actor, a SQL condition, or an agent.

    Like is compared with like, in each group of the grain, unless `pool`. If either is an agent's
    code or object, or `games` is given, both first play the panel, with `games`, `n_players` and
    `seed` as for `evaluate`. The other arguments are those of `gap`; `measure` may be "score" too.
    `with_people` ranks two agents by the gap or score that human-proxy predicts for people.
    """
    size = [equal_to({"n_players": n_players})] if n_players else []
    selection = Selection(measure, [*listed(where), *size], listed(join), listed(on), pool)
    inference, store = Inference(cluster, method, seed), store_path(store)
    sides: list[Side] = []
    if with_people:
        if n_players not in (None, 2):
            raise CgapError("there is no validated proxy for people at tables of 3 or more")
        if measure not in ("play", "score") or selection.where[len(size) :]:
            raise CgapError("--with-people predicts the gap or the score, over all games")
        met = [with_proxy(agent, games, seed, store) for agent in (a, b)]
        sides = [Side(name, equal_to({"dataset": home, "actor": PROXY})) for home, name in met]
    elif games or any(_is_code(side, store) for side in (a, b)):
        terms = {"games": games or PANEL_DECKS, "seed": seed, "n_players": n_players or 2}
        sides = [evaluated(*play_panel(agent, **terms, store=store)) for agent in (a, b)]
    with open_for_analysis(store) as connection:
        moves, stored = select_moves(connection, selection).view, Sides(connection)
        first, second = sides or stored.find([str(a), str(b)], moves, n_players)
        contrast = Contrast(moves, selection, (first, second), strata)
        comparisons, notes = compare_sides(connection, contrast, inference)
        if with_people:
            notes += rank(connection, Lake(store), comparisons[0].summary, met)
    return Comparisons(comparisons, [*stored.notes, *notes])


def _is_code(side: object, store: Path) -> bool:
    """An actor may be named `file:object` or `llm:MODEL`, and then means its stored games."""
    if not isinstance(side, str) or re.fullmatch(r".*\.py:\w+", side):
        return True
    if not re.fullmatch(r"[\w.]+:[^:\s]\S*", side):
        return False
    if not Lake(store).exists():
        return True
    with open_for_analysis(store) as connection:
        return not Sides(connection).knows(side)
