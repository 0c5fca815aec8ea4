"""Measure one agent with a fixed panel of partners, and write its card."""

import re
from pathlib import Path

import msgspec

from cgap.agents.panel import PANEL_DECKS, PANEL_NAME, PANELS, members, name_of_panel
from cgap.agents.roster import find_players
from cgap.agents.schedule import Schedule, teams_of
from cgap.analysis.card import Subject, card_numbers
from cgap.analysis.conventions.sample import Source
from cgap.analysis.conventions.summaries import portrait_of
from cgap.analysis.opening import open_for_analysis, writing
from cgap.analysis.prediction import proxy_dataset
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row
from cgap.commands.predict import free_name, proxy_schedule
from cgap.commands.simulate import one_or_many, play_into, raise_if_stopped
from cgap.hanabi.game import hash64
from cgap.reports.card import notices, render_card, summary_rows, verdict
from cgap.reports.contents.card import SUMMARY
from cgap.reports.results import Result
from cgap.store.lake import Lake


class Evaluation(Result):
    """A row for each company that the agent kept. `numbers` is what the JSON file holds."""

    def __init__(self, numbers: Row, card_path: Path, json_path: Path) -> None:
        super().__init__(summary_rows(numbers), SUMMARY, [*notices(numbers), *verdict(numbers)])
        self.numbers, self.card_path, self.json_path = numbers, card_path, json_path


def evaluate(
    agent: object | None = None,
    *,
    dataset: str | None = None,
    actor: str | None = None,
    games: int = PANEL_DECKS,
    seed: int = 0,
    n_players: int = 2,
    partners: object = (),
    out: StrPath | None = None,
    store: StrPath | None = None,
    workers: int | None = None,
) -> Evaluation:
    """Play `agent` with itself, the panel and human-proxy, or take `actor`'s games from `dataset`.

    `partners` are agents to play in place of the panel. The card goes to `out` (by default
    out/card-NAME.html for the dataset eval-NAME), and its numbers beside it as JSON.
    """
    store = store_path(store)
    if agent is not None and actor is None:
        schedule = _schedule(agent, one_or_many(partners), games, seed, n_players)
        dataset, actor = _play(schedule, dataset, store, workers, meets_proxy=n_players == 2)
    elif agent is not None or not dataset or not actor:
        raise CgapError("give an AGENT to play, or --dataset and --actor for games in the store")
    elif partners or n_players != 2:
        raise CgapError("--partners and --n-players are for an AGENT that plays, not for --actor")
    subject = Subject(dataset, actor, store)
    _add_references(subject, store)
    numbers = card_numbers(subject, store)
    card_path = Path(out or f"out/card-{_card_name(dataset, actor)}.html")
    if card_path.suffix.lower() == ".json":
        card_path = card_path.with_suffix(".html")
    with open_for_analysis(store) as connection:
        portrait = portrait_of(Source(connection, Lake(store)), dataset, actor)
    write_text(card_path, render_card(numbers, portrait))
    json_text = msgspec.json.format(msgspec.json.encode(numbers)).decode()
    return Evaluation(numbers, card_path, write_text(card_path.with_suffix(".json"), json_text))


def play_panel(
    agent: object,
    *,
    games: int = PANEL_DECKS,
    seed: int = 0,
    n_players: int = 2,
    store: StrPath | None = None,
) -> tuple[str, str]:
    """Evaluate an agent, but write no card. Returns the new dataset and the agent's name."""
    store = store_path(store)
    return _play(_schedule(agent, [], games, seed, n_players), None, store, None, meets_proxy=False)


def _schedule(
    agent: object, partners: list[object], games: int, seed: int, n_players: int
) -> Schedule:
    """Self-play first, and then the agent in each seat with each partner."""
    named = (
        members(given, n_players) if isinstance(given, str) and given in PANELS else [given]
        for given in partners or [PANEL_NAME]
    )
    partners = [partner for group in named for partner in group]
    players = find_players([agent, *partners])
    names = [player.name for player in players]
    is_own_partner = agent in partners or names[0] in partners
    panel = name_of_panel(names if is_own_partner else names[1:], n_players)
    return Schedule(teams_of(players[:1], players, n_players), games, seed, panel)


def _play(
    schedule: Schedule, dataset: str | None, store: Path, workers: int | None, *, meets_proxy: bool
) -> tuple[str, str]:
    agent = schedule.teams[0][0]
    with writing(store) as writer:
        # The agent may have been edited since it last played, so its games never join earlier ones.
        taken = {shard.name for shard in writer.manifest.shards}
        for name in taken & {dataset, dataset and proxy_dataset(dataset)}:
            raise CgapError(f"the dataset {name} exists; an evaluation needs a new one")
        if dataset and dataset.startswith((*PANELS, schedule.source)):
            raise CgapError(f"the name {dataset} is kept for the panel's own games")
        dataset = dataset or free_name(f"eval-{_slug(agent.name)}", taken)
        summary = play_into(writer, dataset, schedule, schedule.workers(workers))
        if meets_proxy and not summary.rejects:
            # About a quarter more games, which matters where each move is paid for.
            n_games = schedule.n_games * max(1, len(schedule.teams) // 4)
            more = proxy_schedule(agent, n_games, schedule.seed)
            summary = play_into(writer, proxy_dataset(dataset), more, more.workers(workers))
    raise_if_stopped(summary)
    return dataset, agent.name


def _add_references(subject: Subject, store: Path) -> None:
    built, panel = Lake(store).manifest().built, subject.reference_panel
    guests: dict[tuple[str, int], list[str]] = {}
    for dataset, member, n_players in subject.references():
        if dataset not in built:
            guests.setdefault((dataset, n_players), []).append(member)
    if not guests:
        return
    with writing(store) as writer:
        for (dataset, n_players), names in guests.items():
            hosts = find_players(members(panel, n_players))
            teams = teams_of(find_players(names), hosts, n_players)
            play_into(writer, dataset, Schedule(teams, PANEL_DECKS, 0, panel))
            writer.manifest.built = sorted({*writer.manifest.built, dataset})


def _card_name(dataset: str, actor: str) -> str:
    """No two cards of a store get the same name."""
    if re.fullmatch(rf"eval-{re.escape(_slug(actor))}(-\d+)?", dataset):
        return dataset.removeprefix("eval-")
    name = f"{_slug(actor)}-in-{_slug(dataset)}"
    if name == f"{actor}-in-{dataset}":
        return name
    return f"{name}-{hash64(repr((actor, dataset)).encode()) >> 40:06x}"


def _slug(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", name).strip("-.")[:60] or "agent"
