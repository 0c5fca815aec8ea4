"""Measure one agent with a fixed panel of partners, and write its card."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from html import escape
from operator import itemgetter
from pathlib import Path

import msgspec

from cgap.agents.encoding_check import better_encoding
from cgap.agents.panel import PANEL_DECKS, PANEL_NAME, members
from cgap.agents.roster import one_or_many, started_players
from cgap.analysis.card import EvaluatedActor, card_numbers
from cgap.analysis.conventions.sample import GameSampler
from cgap.analysis.conventions.summaries import conventions_for_card, misreadings
from cgap.analysis.opening import open_for_analysis
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, store_path
from cgap.base.sql import Row
from cgap.hanabi.game import hash64
from cgap.reports.card import encoding_warning, notices, render_card, summary_rows, verdict
from cgap.reports.contents.card import SUMMARY
from cgap.reports.results import Result
from cgap.runs.evaluation import EvaluationSettings, add_references, play_panel, slug
from cgap.runs.probing import probes_for_card
from cgap.store.lake import Lake


class Evaluation(Result):
    """A row for each kind of partner. `numbers` is what the JSON file holds."""

    def __init__(self, numbers: Row, card_path: Path, json_path: Path) -> None:
        super().__init__(summary_rows(numbers), SUMMARY, [*notices(numbers), *verdict(numbers)])
        self.numbers, self.card_path, self.json_path = numbers, card_path, json_path
        # A wrong encoding puts every number in doubt, so its warning comes before them.
        self._lead = self.notes[:1] if numbers["better_encoding"] else []

    def _shown(self, form: str) -> tuple[str, list[str]]:
        table, notes = super()._shown(form)
        lead = (f"<p>{escape(n)}</p>" if form == "html" else f"{n}\n\n" for n in self._lead)
        return "".join([*lead, table]), [note for note in notes if note not in self._lead]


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
    """Measure `agent` with a fixed set of partners, and write a page of results, its card.

    It plays with itself and with a panel of built-in rule agents. With two players, it also plays
    with trained agents and human-proxy. A VectorPolicy is tried in both encodings, in case it
    declares the wrong one.

    dataset:  a name for the new dataset of its games. By default eval-NAME.
    actor:    instead of playing an `agent`, write the card from this actor's games in `dataset`.
    games:    the number of games with each partner, in each seat.
    partners: agents to play with instead of the panel.
    out:      the card's file, by default out/card-NAME.html. Its numbers go beside it as JSON.
    """
    store, checks = store_path(store), None
    if agent is not None and actor is None:
        with started_players([agent, *_each_partner(partners, n_players)]) as (player, *others):
            settings, actor = EvaluationSettings(games, seed, n_players, others), player.name
            dataset = play_panel(
                store, player, settings, dataset=dataset, workers=workers, is_for_card=True
            )
            encoding = better_encoding(player, n_players, seed)
            probes = probes_for_card(player, games, seed, n_players)
            checks = {"better_encoding": encoding and asdict(encoding), "probes": probes}
    elif agent is not None or not dataset or not actor:
        raise CgapError("give an AGENT to play, or --dataset and --actor for games in the store")
    elif partners or n_players != 2:
        raise CgapError("--partners and --n-players are for an AGENT that plays, not for --actor")
    subject = EvaluatedActor(dataset, actor, store)
    add_references(store, subject)
    numbers = card_numbers(subject, store)
    card_path = Path(out or f"out/card-{_card_name(dataset, actor)}.html")
    if card_path.suffix.lower() == ".json":
        card_path = card_path.with_suffix(".html")
    json_path = card_path.with_suffix(".json")
    numbers |= checks or _earlier_checks(json_path, numbers)
    if numbers["better_encoding"]:
        numbers["warnings"].insert(0, encoding_warning(numbers["better_encoding"]))
    with open_for_analysis(store) as connection:
        conventions_found = conventions_for_card(
            GameSampler(connection, Lake(store)), dataset, actor
        )
    numbers["misreadings"] = misreadings(conventions_found)
    write_text(card_path, render_card(numbers, conventions_found))
    json_text = msgspec.json.format(msgspec.json.encode(numbers)).decode()
    return Evaluation(numbers, card_path, write_text(json_path, json_text))


def _earlier_checks(json_path: Path, numbers: Row) -> Row:
    """The encoding check and the probes of the card that is about to be replaced.

    They need the running agent, and their games are not stored. They are kept only if that card
    was of the same games, since a dataset's name may have been used again for an edited agent.
    """

    def counts(card: Row) -> set[tuple[object, ...]]:
        return set(map(itemgetter("dataset", "actor", "measure", "n"), card["measures"]))

    with suppress(OSError, msgspec.DecodeError, KeyError, TypeError):
        earlier = msgspec.json.decode(json_path.read_bytes())
        if counts(earlier) == counts(numbers):
            return {name: earlier[name] for name in ("better_encoding", "probes")}
    return {"better_encoding": None, "probes": []}


def _each_partner(partners: object, n_players: int) -> Iterator[object]:
    for given in one_or_many(partners):
        yield from members(n_players) if isinstance(given, str) and given == PANEL_NAME else [given]


def _card_name(dataset: str, actor: str) -> str:
    """No two cards of a store get the same name."""
    if re.fullmatch(rf"eval-{re.escape(slug(actor))}(-\d+)?", dataset):
        return dataset.removeprefix("eval-")
    name = f"{slug(actor)}-in-{slug(dataset)}"
    if name == f"{actor}-in-{dataset}":
        return name
    return f"{name}-{hash64(repr((actor, dataset)).encode()) >> 40:06x}"
