"""Play seeded games between two agents."""

import inspect
import random
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from cgap.agents.compiled import selfplay
from cgap.agents.compiled.agent_parts import MIND
from cgap.agents.interface import (
    Discard,
    Event,
    Fallback,
    HintColour,
    HintRank,
    Move,
    Observation,
    Play,
    knowledge_of,
)
from cgap.agents.roster import Player
from cgap.base.errors import CgapError
from cgap.derive.items import Item, Rejected
from cgap.hanabi.game import (
    AGENT,
    COLOUR_HINT,
    DISCARD_SLOT,
    MAX_TOKENS,
    MOVE_BYTES,
    N_RANKS,
    PLAY_SLOT,
    RANK_HINT,
    STANDARD_VARIANT,
    Game,
    hash64,
)
from cgap.hanabi.kernels import engine
from cgap.hanabi.table import Card, Table
from cgap.hanabi.variants import variant_named

_VARIANT = variant_named(STANDARD_VARIANT)
_SORTED_DECK = np.array([N_RANKS * suit + rank - 1 for suit, rank in _VARIANT.cards], np.uint8)
_knowledge_of = lru_cache(maxsize=None)(knowledge_of)


@dataclass(frozen=True)
class Match:
    """Some of the games of one ordered pair. Game n is the same in whichever match plays it."""

    players: tuple[Player, Player]
    seed: int
    # Matches with the same seed and the same deck series get the same decks.
    deck_series: str
    numbers: range
    source: str = "simulation"

    def __call__(self) -> Iterator[Item]:
        decks = np.tile(_SORTED_DECK, (len(self.numbers), 1))
        selfplay.shuffle(decks, self._minds(f"decks {self.deck_series}"))
        names = [player.name for player in self.players]
        minds = np.stack([self._minds(f"seat {seat} of {names}") for seat in range(2)], axis=1)
        rules = self.players[0].rules | self.players[1].rules
        games = [
            Game(
                source=self.source,
                source_id=f"{names[0]}/{names[1]}/{self.seed}/{number}",
                file=f"{names[0]} with {names[1]}",
                players=list(names),
                kinds=[AGENT, AGENT],
                rules=rules,
                deck=deck.tobytes(),
                moves=b"",
            )
            for number, deck in zip(self.numbers, decks, strict=True)
        ]
        if all(player.is_compiled for player in self.players):
            self._play_compiled(games, decks, minds)
            yield from games
            return
        for game, their_minds in zip(games, minds, strict=True):
            outcome = Sitting(game, self.players, their_minds).play()
            yield outcome
            if isinstance(outcome, Rejected):
                return

    def _minds(self, purpose: str) -> np.ndarray:
        minds = np.zeros(len(self.numbers), MIND)
        minds["dice"] = [hash64(f"{self.seed} {purpose} {n}".encode()) for n in self.numbers]
        return minds

    def _play_compiled(self, games: list[Game], decks: np.ndarray, minds: np.ndarray) -> None:
        moves = np.empty((len(games), selfplay.LONGEST_GAME, MOVE_BYTES), np.uint8)
        lengths = np.empty(len(games), np.int64)
        agents = self.players[0].source, self.players[1].source
        blank, states = engine.blank_state(_VARIANT), np.zeros(2, engine.STATE)
        selfplay.play_games(agents, games[0].rules, decks, minds, blank, states, moves, lengths)
        for game, made, length in zip(games, moves, lengths.tolist(), strict=True):
            game.moves = made[:length].tobytes()


class Sitting:
    """One game with a Python agent in it."""

    def __init__(self, game: Game, players: tuple[Player, Player], minds: np.ndarray) -> None:
        self._game, self._players, self._minds = game, players, minds
        self._table = Table(game)
        self._history: list[Event] = []
        self._discards: list[Card] = []
        self._rngs = [random.Random(int(mind["dice"])) for mind in minds]
        self._agents: dict[int, Any] = {}
        self._fallbacks = [0, 0]
        self._seat_at_work = 0

    def play(self) -> Game | Rejected:
        try:
            with _seeded_globals(int(self._minds[0]["dice"]) % 2**32):
                self._seat_agents()
                while not self._table.is_over:
                    self._make(self.choose(self._table["seat"]))
        except (Exception, SystemExit) as error:
            return Rejected(
                file=self._game.file,
                source_id=self._game.source_id,
                turn=self._table["turn"],
                reason=f"the agent {self._players[self._seat_at_work].name} {_describe(error)}",
            )
        self._game.fallbacks = self._fallbacks
        return self._game

    def _turn_to(self, seat: int) -> None:
        self._seat_at_work = seat
        self._players[seat].enter()

    def _seat_agents(self) -> None:
        for seat, player in enumerate(self._players):
            if not player.is_compiled:
                self._turn_to(seat)
                agent = player.load()
                fresh = agent if inspect.isclass(agent) else getattr(agent, "new_game", None)
                self._agents[seat] = fresh() if fresh else agent

    def choose(self, seat: int) -> Move:
        if hasattr(watcher := self._agents.get(1 - seat), "observe"):
            self._turn_to(1 - seat)
            watcher.observe(self.observation(1 - seat))  # type: ignore[union-attr]
        self._turn_to(seat)
        if seat not in self._agents:
            agent_number = self._players[seat].source
            kind, slot, value = selfplay.choose(self._table.states, self._minds[seat], agent_number)
            return _MOVES[kind](value if engine.is_hint(kind) else slot)
        observation, agent = self.observation(seat), self._agents[seat]
        move = getattr(agent, "act", agent)(observation)
        if isinstance(move, Fallback) and not isinstance(move.move, Play):
            self._fallbacks[seat] += 1
            move = move.move
        if not isinstance(move, Move) or move not in observation.legal_moves:
            raise CgapError(f"made the illegal move {move!r:.80}, with {observation.tokens} tokens")
        return observation.legal_moves[observation.legal_moves.index(move)]

    def _make(self, move: Move) -> None:
        table, seat = self._table, self._table["seat"]
        if isinstance(move, Play | Discard):
            card, score = table.deck[table.order_in(move.slot)], table["score"]
            encoded = (PLAY_SLOT if isinstance(move, Play) else DISCARD_SLOT, move.slot, 0)
            table.step(*encoded)
            event = Event(seat, move, card, is_scored=table["score"] > score)
            self._discards += [] if event.is_scored else [card]
        else:
            is_colour = isinstance(move, HintColour)
            kind, value = (COLOUR_HINT, move.suit) if is_colour else (RANK_HINT, move.rank)  # type: ignore[union-attr]
            event = Event(seat, move, touched=tuple(table.touched_slots(1 - seat, kind, value)))
            encoded = (kind, 1 - seat, value)
            table.step(*encoded)
        self._history.append(event)
        self._game.moves += bytes(encoded)

    def observation(self, seat: int) -> Observation:
        table = self._table
        n_hints = table.state["n_hints"].tolist()
        own, partners = (
            tuple(map(_knowledge_of, table.left_open(s), (n_hints[o] for o in table.orders(s))))
            for s in (seat, 1 - seat)
        )
        partner_hand = tuple(table.deck[order] for order in table.orders(1 - seat))
        is_to_move = seat == table["seat"]
        return Observation(
            seat=seat,
            turn=table["turn"],
            lives=table["lives"],
            tokens=table["tokens"],
            deck_left=table.deck_left,
            stacks=tuple(table.stacks),
            discards=tuple(self._discards),
            hand=own,
            partner_hand=partner_hand,
            partner_knowledge=partners,
            unseen=table.count(table.unseen(seat)),
            history=tuple(self._history),
            legal_moves=_legal_moves(len(own), table["tokens"], partner_hand) if is_to_move else (),
            rng=self._rngs[seat],
        )


_MOVES: dict[int, Callable[[int], Move]] = {
    PLAY_SLOT: Play,
    DISCARD_SLOT: Discard,
    COLOUR_HINT: HintColour,
    RANK_HINT: HintRank,
}


def _legal_moves(n_held: int, tokens: int, partner_hand: tuple[Card, ...]) -> tuple[Move, ...]:
    moves: list[Move] = [*map(Play, range(n_held))]
    if tokens < MAX_TOKENS:
        moves += map(Discard, range(n_held))
    if tokens > 0:
        moves += map(HintColour, sorted({card.suit for card in partner_hand}))
        moves += map(HintRank, sorted({card.rank for card in partner_hand}))
    return tuple(moves)


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """An agent that calls `random.choice` or `np.random` repeats with the seed too."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _describe(error: BaseException) -> str:
    if isinstance(error, CgapError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"raised {type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"
