"""Let the two sides of a comparison play, where they are agents and not stored games."""

from collections.abc import Sequence
from pathlib import Path

from cgap.agents.names import BUILT_IN_NAMES, parse_spec
from cgap.analysis.card import DatasetActor
from cgap.analysis.evaluations import Evaluations
from cgap.analysis.opening import open_for_analysis
from cgap.analysis.prediction import proxy_dataset
from cgap.analysis.sides import Sides
from cgap.runs.agent_names import named_apart
from cgap.runs.evaluation import EvaluationSettings, play_panel, play_proxy
from cgap.store.lake import Lake


def must_play(store: Path, side: object) -> bool:
    """An actor may be named `file:object` or `llm:MODEL`, and then means its stored games."""
    if not isinstance(side, str):
        return True
    if (spec := parse_spec(side)) is None:
        return False
    if not spec.may_be_actor or not Lake(store).exists():
        return True
    with open_for_analysis(store) as connection:
        return not Sides(connection).knows(side)


def with_panel(
    store: Path, agents: Sequence[object], settings: EvaluationSettings
) -> tuple[list[DatasetActor], list[str]]:
    """Each agent's new evaluation, and a note on each name that meant another one until now."""
    with named_apart(agents) as players:
        earlier = _evaluations(store)
        actors_played = [(play_panel(store, player, settings), player.name) for player in players]
    notes = [
        f"the name {name} now stands for {dataset}. It stood for {runs[-1].dataset}."
        for dataset, name in actors_played
        if earlier and name not in BUILT_IN_NAMES and (runs := earlier.of(name))
    ]
    return actors_played, notes


def with_proxy(
    store: Path, agents: Sequence[object], n_games: int | None, seed: int
) -> list[DatasetActor]:
    """Each agent's games with human-proxy. Without `n_games`, those of its evaluation will do."""
    evaluations = None if n_games else _evaluations(store)
    stored = [evaluations and _met_proxy(evaluations, agent) for agent in agents]
    unplayed = [
        agent for agent, dataset_actor in zip(agents, stored, strict=True) if not dataset_actor
    ]
    with named_apart(unplayed) as players:
        played = [(play_proxy(store, player, n_games, seed), player.name) for player in players]
    return [dataset_actor or played.pop(0) for dataset_actor in stored]


def _evaluations(store: Path) -> Evaluations | None:
    if not Lake(store).exists():
        return None
    with open_for_analysis(store) as connection:
        return Evaluations(connection)


def _met_proxy(stored: Evaluations, agent: object) -> DatasetActor | None:
    if not isinstance(agent, str) or ((spec := parse_spec(agent)) and not spec.may_be_actor):
        return None
    run = stored.latest([agent], 2)[0] if stored.of(agent) else stored.whole(agent)
    if run and proxy_dataset(run.dataset) in stored.with_proxy:
        return proxy_dataset(run.dataset), run.actor
    return None
