"""The difference between two agents, datasets or SQL conditions."""

from collections.abc import Sequence

from cgap.agents.names import PROXY
from cgap.agents.panel import PANEL_DECKS
from cgap.analysis.card import DatasetActor
from cgap.analysis.comparison import Comparison, Contrast, Side, compare_sides
from cgap.analysis.estimates import Inference
from cgap.analysis.naming import questions_in
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.pooled_agents import notes_on_agents
from cgap.analysis.prediction import rank_by_prediction
from cgap.analysis.selection.moves import select_moves
from cgap.analysis.selection.options import selection_from
from cgap.analysis.sides import Sides
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import equal_to
from cgap.base.words import listed
from cgap.reports.contents import studies
from cgap.reports.figure import FilledFigure
from cgap.reports.results import Result
from cgap.runs import compared_agents
from cgap.runs.evaluation import EvaluationSettings
from cgap.store.lake import Lake


class Comparisons(Result):
    """A row for each group compared. `comparisons` has the same summaries with their strata."""

    def __init__(self, comparisons: Sequence[Comparison], notes: Sequence[str]) -> None:
        summaries = [comparison.summary for comparison in comparisons]
        super().__init__(summaries, studies.difference(comparisons[0].measure), notes)
        self.comparisons = list(comparisons)

    @property
    def findings(self) -> list[str]:
        """Each comparison in a sentence."""
        rows = [one.summary for one in self.comparisons]
        # A title is about the first row, and names its group if there are others.
        return [FilledFigure(self._figure, "", [row, *rows[1:2]]).title for row in rows]


def compare(
    a: object,
    b: object,
    *,
    where: str | Sequence[str] | None = None,
    measure: str = "play",
    strata: str | None = None,
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] = (),
    person: str | None = None,
    study: StrPath | None = None,
    datasets: str | Sequence[str] = (),
    pool: bool = False,
    cluster: str | None = None,
    method: str = "jackknife",
    games: int | None = None,
    n_players: int | None = None,
    with_people: bool = False,
    seed: int = 0,
    store: StrPath | None = None,
) -> Comparisons:
    """A's gap or score minus B's, with its interval and p-value.

    a, b:        each is a dataset, an actor, a SQL condition, or an agent. If either is given as
                 code or as an object, both first play the panel of `evaluate`.
    measure:     as for `gap`, or "score".
    strata:      the column by which the difference is split into `mix` and `within`.
    games:       let both play the panel first, on this many decks, which `seed` chooses.
    n_players:   only games with this many players.
    with_people: rank two agents by the gap or score that human-proxy predicts for people. A larger
                 gap does not rank first if its games end worse: see `ranks_first` and the notes.

    The other arguments are those of `gap`. Unless `pool`, there is a separate comparison for each
    dataset, table size, variant, setting and kind of actor that both sides have.
    """
    size = [equal_to({"n_players": n_players})] if n_players else []
    selection = selection_from(
        measure=measure, where=[*listed(where), *size], join=join, on=on, person=person,
        study=study, pool=pool, uses=[strata, cluster, *(s for s in (a, b) if isinstance(s, str))],
        datasets=listed(datasets), store=store,
    )  # fmt: skip
    inference, store = Inference(cluster, method, seed), store_path(store)
    sides: list[Side] = []
    renamed: list[str] = []
    if with_people:
        if n_players not in (None, 2):
            raise CgapError("there is no validated proxy for people at tables of 3 or more")
        if measure not in ("play", "score") or selection.where[len(size) :]:
            raise CgapError("--with-people predicts the gap or the score, over all games")
        met = compared_agents.with_proxy(store, (a, b), games, seed)
        sides = _sides(met, PROXY)
    elif games or any(compared_agents.must_play(store, side) for side in (a, b)):
        settings = EvaluationSettings(games or PANEL_DECKS, seed, n_players or 2)
        actors_played, renamed = compared_agents.with_panel(store, (a, b), settings)
        sides = _sides(actors_played)
    with open_for_analysis(store) as connection:
        moves, stored = select_moves(connection, selection).view, Sides(connection)
        first, second = sides or stored.find([str(a), str(b)], moves, n_players)
        contrast = Contrast(moves, selection, (first, second), strata)
        comparisons, notes = compare_sides(connection, contrast, inference)
        notes += questions_in(comparison.summary for comparison in comparisons)
        notes += notes_on_agents(connection, contrast, comparisons)
        if with_people:
            notes += rank_by_prediction(connection, Lake(store), comparisons[0].summary, met)
    return Comparisons(comparisons, [*renamed, *stored.notes, *notes])


def _sides(actors_played: Sequence[DatasetActor], mover: str | None = None) -> list[Side]:
    """The moves of each agent, or of `mover` beside it. No two sides get one label."""
    is_one_name = actors_played[0][1] == actors_played[1][1]
    return [
        Side(
            f"{name} in {dataset}" if is_one_name else name,
            equal_to({"dataset": dataset, "actor": mover or name}),
        )
        for dataset, name in actors_played
    ]
