"""Let an agent play a panel, trained agents and human-proxy, each time into new datasets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

from cgap.agents.clones.clone import human_proxy
from cgap.agents.names import PROXY
from cgap.agents.panel import (
    PANEL_DECKS,
    PANEL_NAME,
    TRAINED_PARTNERS,
    WITH_TRAINED_SOURCE,
    members,
    name_of_panel,
)
from cgap.agents.player import Player
from cgap.agents.roster import find_player, with_distinct_names
from cgap.agents.schedule import Schedule, teams_of
from cgap.analysis.card import EvaluatedActor
from cgap.analysis.evaluations import WITH_PROXY, WITH_TRAINED
from cgap.analysis.opening import writing
from cgap.base.errors import CgapError
from cgap.runs.new_datasets import play_into_new
from cgap.runs.simulation import play
from cgap.store.lake import Lake
from cgap.store.staging_area import staging_area

PROXY_DECKS = 500


@dataclass(frozen=True)
class EvaluationSettings:
    """What must be alike for two evaluations to be compared deck by deck."""

    n_games: int = PANEL_DECKS
    seed: int = 0
    n_players: int = 2
    # In place of the panel's members.
    partners: Sequence[Player] = ()


def play_panel(
    store: Path,
    agent: Player,
    settings: EvaluationSettings,
    *,
    dataset: str | None = None,
    workers: int | None = None,
    is_for_card: bool = False,
) -> str:
    """Self-play first, and then the agent in each seat with each partner. Returns the dataset.

    For a card of two players, it then meets the trained agents and human-proxy.
    """
    partners = settings.partners or list(map(find_player, members(settings.n_players)))
    players = with_distinct_names([agent, *partners])
    panel = name_of_panel({partner.name for partner in partners}, settings.n_players)
    if dataset and dataset.startswith(("panel-v", panel)):
        raise CgapError(f"the name {dataset} is kept for the panel's own games")
    teams = teams_of([agent], players, settings.n_players)
    schedules = {"": Schedule(teams, settings.n_games, settings.seed, panel)}
    if is_for_card and settings.n_players == 2:
        trained = [find_player(name) for name in TRAINED_PARTNERS if name != agent.name]
        schedules[WITH_TRAINED] = Schedule(
            teams_of([agent], trained, 2), settings.n_games, settings.seed, WITH_TRAINED_SOURCE
        )
        # About a quarter more games, which matters where each move is paid for.
        n_games = settings.n_games * max(1, len(teams) // 4)
        schedules[WITH_PROXY] = _with_proxy(agent, n_games, settings.seed)
    stem = dataset or f"eval-{slug(agent.name)}"
    return play_into_new(store, stem, schedules, workers, is_exact=bool(dataset))


def play_proxy(store: Path, agent: Player, n_games: int | None, seed: int) -> str:
    """Returns the dataset."""
    schedule = _with_proxy(agent, n_games or PROXY_DECKS, seed)
    return play_into_new(store, "with-proxy", {"": schedule})


def _with_proxy(agent: Player, n_games: int, seed: int) -> Schedule:
    """The agent moves first, as in the games that the proxy was fitted and validated on."""
    return Schedule([[agent, find_player(PROXY)]], n_games, seed, f"proxy-{human_proxy().digest}")


def add_references(store: Path, subject: EvaluatedActor) -> None:
    """Evaluate the reference agents, for the marks on a card, unless that has been done."""
    built = Lake(store).manifest().built
    agents: dict[tuple[str, int], list[Player]] = {}
    for dataset, member, n_players in subject.references():
        if dataset not in built:
            agents.setdefault((dataset, n_players), []).append(find_player(member))
    if not agents:
        return
    writer, played = writing(store), {}
    with staging_area(writer) as area:
        for (dataset, n_players), its_agents in agents.items():
            schedule = _reference_schedule(its_agents, n_players)
            played[dataset] = play(area, dataset, schedule, is_built=True)
        with writer:
            writer.manifest.built = sorted({*writer.manifest.built, *played})
            for games in played.values():
                games.publish(writer)


def _reference_schedule(agents: Sequence[Player], n_players: int) -> Schedule:
    teams = teams_of(agents, list(map(find_player, members(n_players))), n_players)
    if agents[0].name not in TRAINED_PARTNERS:
        return Schedule(teams, PANEL_DECKS, 0, PANEL_NAME)
    # Networks are slow beside rule agents, and a store's first evaluation waits for these games.
    self_play = [[agent] * n_players for agent in agents]
    return Schedule([*self_play, *teams], ceil(PANEL_DECKS / 2), 0, PANEL_NAME)


def slug(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", name).strip("-.")[:60] or "agent"
