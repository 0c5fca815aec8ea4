"""Measure one agent with a fixed panel of partners, and write its card."""

import re
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path

import msgspec

from cgap.agents.panel import PANEL, PANEL_DECKS, PANEL_NAME
from cgap.agents.roster import find_player
from cgap.analysis.card import card_numbers
from cgap.analysis.opening import open_for_analysis, writing
from cgap.analysis.selection.relations import existing_datasets
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath
from cgap.base.sql import Row
from cgap.commands.simulate import raise_if_stopped, simulate_into
from cgap.store.writer import Writer


@dataclass(frozen=True)
class Evaluation:
    # What the JSON file holds.
    numbers: Row
    card_path: Path
    json_path: Path


def evaluate(
    agent: object | None = None,
    *,
    dataset: str | None = None,
    actor: str | None = None,
    games: int = PANEL_DECKS,
    seed: int = 0,
    out: StrPath | None = None,
    store: StrPath | None = None,
    workers: int | None = None,
) -> Evaluation:
    """Play `agent` with itself and the panel, or take `actor`'s games from `dataset`.

    The card goes to `out` (by default out/card-NAME.html), and its numbers beside it as JSON.
    """
    from cgap.reports.card import render_card

    if agent is not None and actor is None:
        dataset, actor = play_panel(agent, dataset, games, seed, store, workers)
    elif agent is None and dataset and actor:
        _check_actor(dataset, actor, store)
        with writing(store) as writer:
            _add_references(writer)
    else:
        raise CgapError("give an AGENT to play, or --dataset and --actor for games in the store")
    numbers = card_numbers(dataset, actor, store)
    card_path = Path(out or f"out/card-{_slug(actor)}.html")
    if card_path.suffix.lower() == ".json":
        card_path = card_path.with_suffix(".html")
    write_text(card_path, render_card(numbers))
    json_text = msgspec.json.format(msgspec.json.encode(numbers)).decode()
    return Evaluation(numbers, card_path, write_text(card_path.with_suffix(".json"), json_text))


def play_panel(
    agent: object,
    dataset: str | None = None,
    games: int = PANEL_DECKS,
    seed: int = 0,
    store: StrPath | None = None,
    workers: int | None = None,
) -> tuple[str, str]:
    """Play the agent in both seats with each partner, on the same decks. Returns where, and who."""
    player = find_player(agent)
    partners = [find_player(name) for name in PANEL if name != player.name]
    pairings = [(player, player), *product([player], partners), *product(partners, [player])]
    with writing(store) as writer:
        # The agent may have been edited since it last played, so its games never join earlier ones.
        taken = {shard.name for shard in writer.manifest.shards} | {PANEL_NAME}
        if dataset in taken:
            raise CgapError(f"the dataset {dataset} exists; an evaluation needs a new one")
        first = f"eval-{_slug(player.name)}"
        names = (f"{first}-{n}" if n > 1 else first for n in count(1))
        dataset = dataset or next(name for name in names if name not in taken)
        summary = simulate_into(writer, dataset, pairings, games, seed, workers, panel=PANEL_NAME)
        _add_references(writer)
    raise_if_stopped(summary)
    return dataset, player.name


def _add_references(writer: Writer) -> None:
    if PANEL_NAME not in writer.manifest.built:
        pairings = list(product(map(find_player, PANEL), repeat=2))
        simulate_into(writer, PANEL_NAME, pairings, PANEL_DECKS, seed=0, panel=PANEL_NAME)
        writer.manifest.built.append(PANEL_NAME)


def _check_actor(dataset: str, actor: str, store: StrPath | None) -> None:
    with open_for_analysis(store) as connection:
        existing_datasets(connection, [dataset])
        query = "select distinct actor from counted_seats where dataset = ? order by all"
        actors = [name for (name,) in connection.execute(query, [dataset]).fetchall()]
    if actor not in actors:
        raise CgapError(
            f"{actor!r} has no counted game in {dataset}. Its actors: {', '.join(actors) or 'none'}"
        )


def _slug(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", name).strip("-.")[:60] or "agent"
