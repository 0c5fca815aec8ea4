"""A person's game with agents: saving, resuming, failing agents, and what the person is shown."""

import asyncio
import random
import sys
import threading
import time
from pathlib import Path

import httpx
import msgspec
import pytest
from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.routing import Mount

from cgap import CgapError
from cgap.agents import Fallback, Play
from cgap.hanabi.game import COLOUR_HINT, RANK_HINT
from cgap.hanabi.scenes import scenes_of
from cgap.hanabi.table import moves_of
from cgap.server.live import LiveGame, MoveRefused
from cgap.server.partners import started_partners
from cgap.server.record import GameRecord
from cgap.server.routes import GamePage, table_routes

# It remembers, draws from the global generator, and fails in its own way in each of three seats.
AGENT = """
import os, random, time
from cgap.agents import Play

class Agent:
    n_seen = 0

    def observe(self, seen):
        self.n_seen += 1

    def act(self, seen):
        if seen.turn > 4:
            {2: lambda: 1 / 0, 3: lambda: os._exit(7), 4: lambda: time.sleep(60)}.get(
                seen.seat if os.path.exists("fail") and seen.n_players == 5 else 0, int
            )()
        moves = [move for move in seen.legal_moves if not isinstance(move, Play)]
        return moves[(self.n_seen + random.randrange(99)) % len(moves)]
"""
ONE_GAME_PROGRAM = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        game = message["game"]
    if message["type"] == "move":
        assert message["game"] == game
        print(json.dumps({"move": message["legal"][-1], "games_at_once": 1}), flush=True)
"""


def new_game(partner, n_players=2, seat=0, key="g", **options):
    seats = ["Ada" if n == seat else partner for n in range(n_players)]
    return LiveGame(GameRecord.new(key, seats, deck_seed=key), [partner], **options)


async def step(game):
    """The person never plays a card, so that games are long."""
    view = game.view
    if safe := [number for number, move in view.legal.items() if not isinstance(move, Play)]:
        await game.move(view.turn, random.Random(view.turn).choice(safe))
    else:
        await game.advance(view.turn)


async def play_on(*games, until=100):
    async def play(game):
        while not game.is_over and game.view.turn < until:
            await step(game)

    await asyncio.gather(*map(play, games))


def client_of(game, **page):
    async def find(_request):
        return GamePage(game, **page)

    app = Starlette(routes=[Mount("/game", routes=table_routes(find))])
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost/game/")


@pytest.fixture(scope="module")
def piers():
    with started_partners(["piers"], 2) as (partner,):
        yield partner


@pytest.mark.parametrize(
    ("agent", "n_players", "seat"),
    [("piers", 5, 3), ("eger-full", 2, 1), ("offbelief-4", 2, 0), ("human-proxy", 2, 1)],
)
def test_a_resumed_game_goes_as_it_would_have(agent, n_players, seat):
    with started_partners([agent], n_players) as (partner,):
        whole, first = (new_game(partner, n_players, seat) for _ in range(2))
        asyncio.run(play_on(whole))
        asyncio.run(play_on(first, until=11))
        saved = msgspec.json.decode(msgspec.json.encode(first.record), type=GameRecord)
        asyncio.run(play_on(resumed := LiveGame(saved, [partner])))
    assert len(whole.record.moves) > 11
    assert resumed.record.moves == whole.record.moves
    assert resumed.record.is_over and resumed.record.diverged_at is None
    assert not resumed.record.to_game().is_terminated and saved.to_game().is_terminated


def test_the_record_stands_and_is_marked_if_the_agent_has_changed():
    changes_at = [100]

    def act(seen):
        return seen.legal_moves[-1 if seen.turn < changes_at[0] else -2]

    with started_partners([act], 2) as (partner,):
        asyncio.run(play_on(first := new_game(partner), until=8))
        changes_at[0] = 3
        asyncio.run(play_on(resumed := LiveGame(first.record, [partner]), until=12))
    assert resumed.record.moves[:8] == first.record.moves and len(resumed.record.moves) == 12
    assert (first.record.diverged_at, resumed.record.diverged_at) == (None, 3)


def test_a_move_that_is_not_saved_is_not_made(piers):
    saved, is_full = [], False

    async def save(record):
        if is_full:
            raise OSError("the disk is full")
        saved.append(record)

    whole, game = new_game(piers), new_game(piers, save=save)
    asyncio.run(play_on(whole, until=6))
    for turn in range(6):
        is_full = True
        with pytest.raises(OSError, match="full"):
            asyncio.run(step(game))
        assert game.view.turn == turn
        is_full = False
        asyncio.run(step(game))
        assert saved[-1] == game.record
    assert game.record.moves == whole.record.moves and game.record.diverged_at is None


def test_requests_for_one_turn_move_once(piers):
    async def twice():
        game = new_game(piers, save=lambda _: asyncio.sleep(0.01), delay=0.05)
        async with client_of(game) as client:
            assert (await client.get("state")).json()["turn"] == 0
            sent = [client.post("move", json={"turn": 0, "move": move}) for move in (5, 5, 6)]
            answers = await asyncio.gather(*sent)
            await asyncio.gather(*(client.post("next", json={"turn": 1}) for _ in range(3)))
            await client.post("next", json={"turn": 2})
        return game.record, answers

    record, answers = asyncio.run(twice())
    assert len(record.moves) == 2
    assert [(answer.status_code, answer.json()["refusal"]) for answer in answers] == [
        (200, None),
        (409, "That move had been made already."),
        (409, "The game had moved on, so that move was not made."),
    ]
    own, agents = record.to_game().move_seconds
    assert own > 0 and agents >= 0.05


def test_a_person_makes_only_their_own_legal_moves(piers):
    game, second = new_game(piers), new_game(piers, seat=1)
    # A discard at 8 tokens, no move at all, and the agent's turn.
    for refusing, number in ((game, 0), (game, 99), (game, -1), (second, 5)):
        with pytest.raises(MoveRefused, match="not allowed"):
            asyncio.run(refusing.move(0, number))
    assert game.record.moves == second.record.moves == ()


@pytest.mark.parametrize(
    ("content", "headers", "status"),
    [
        ('{"turn":0,"move":5}', {"content-type": "text/plain"}, 415),
        ('{"turn":0,"move":5}', {"sec-fetch-site": "cross-site"}, 403),
        ('{"turn":0,"move":5}' + " " * 2000, {}, 413),
        ('{"move":5}', {}, 400),
        (b"\xff", {}, 400),
    ],
    ids=range(5),
)
def test_bad_requests_move_nothing(piers, content, headers, status):
    game, headers = new_game(piers), {"content-type": "application/json"} | headers
    assert (
        asyncio.run(client_of(game).post("move", content=content, headers=headers)).status_code
        == status
    )
    assert game.record.moves == ()


def test_the_browser_learns_nothing_of_the_own_hand_the_deck_or_the_agent(piers):
    """Two games that differ only in those are sent the same bytes."""

    async def sent(record):
        async with client_of(LiveGame(record, [piers])) as client:
            return [(await client.get(path)).text for path in ("", "state")]

    game = new_game(piers)
    hint = max(game.view.legal)
    deck = game.record.deck
    hidden = (deck[:5] + deck[10:])[::-1]
    other = hidden[:5] + deck[5:10] + hidden[5:]
    assert other[:5] != deck[:5]
    for change in ({}, {"moves": (hint,), "times": (1,)}, {"failure": "piers saw red 1"}):
        record = replace(game.record, **change)
        texts = asyncio.run(sent(record))
        assert texts == asyncio.run(sent(replace(record, deck=other, id="other")))
        assert not any(word in text for word in ("piers", "Ada", "risk", "%") for text in texts)


@pytest.mark.parametrize("n_players", [2, 3, 5])
def test_the_view_agrees_with_the_viewer_at_every_turn(piers, n_players):
    game, views = new_game(piers, n_players, seat=1), []

    async def watch():
        while views.append(game.view) or not game.is_over:
            await step(game)

    asyncio.run(watch())
    stored, colours = game.record.to_game(), ["red", "yellow", "green", "blue", "purple"]
    for view, scene in zip(views, scenes_of(stored), strict=True):
        assert (view.score, view.tokens, view.lives) == (scene.score, scene.tokens, scene.lives)
        for seat, hands in enumerate(zip(view.hands, scene.hands, strict=True)):
            for held, drawn in zip(*hands, strict=True):
                assert held.card == (None if seat == 1 else drawn.card)
                assert stored.deck[held.order] == 5 * drawn.card.suit + drawn.card.rank - 1
                told = {str(held.told_rank), held.told_suit is not None and colours[held.told_suit]}
                assert told - {"None", False} == {h.label for h in drawn.hints if h.is_touching}
                for _, number in view.choices(seat, hands[0].index(held)):
                    assert number in view.legal
    assert views[-1].ending == "natural"
    assert [view.turns_left for view in views[-n_players - 2 :]] == [
        None,
        *range(n_players, -1, -1),
    ]
    is_hint = [kind in (COLOUR_HINT, RANK_HINT) for kind, _, _ in moves_of(stored)]
    assert [move.action == "hint" for move in views[-1].history] == is_hint


def test_different_agents_share_a_table_and_fallbacks_are_kept(piers):
    def unsure(seen):
        return Fallback(seen.legal_moves[-1])

    with started_partners([unsure], 3) as (other,):
        game = LiveGame(GameRecord.new("g", [piers, "Ada", other], "1"), [piers, other])
        asyncio.run(play_on(game, until=6))
    stored = game.record.to_game()
    assert (stored.players, stored.kinds) == (
        ["piers", "Ada", "unsure"],
        ["agent", "human", "agent"],
    )
    assert stored.fallback_turns == [2, 5]


def test_an_agent_in_memory_that_hangs_or_cheats_ends_its_own_game(monkeypatch):
    monkeypatch.setenv("CGAP_MOVE_TIMEOUT", "0.5")
    release = threading.Event()

    def act(seen):
        if seen.n_players == 3:
            release.wait(30)
        return Play(9) if seen.n_players == 4 else seen.legal_moves[-1]

    with started_partners([act], 2) as (partner,):
        asyncio.run(play_on(*(games := [new_game(partner, n) for n in (3, 4, 2)]), until=6))
    release.set()
    hung, cheated, fine = (game.record for game in games)
    assert hung.failure == "the agent act gave no answer for 0.5 seconds"
    assert "illegal move Play(slot=9)" in cheated.failure
    assert (fine.failure, len(fine.moves), games[0].view.ending) == (None, 6, "stopped")


@pytest.mark.slow
def test_games_share_a_python_agents_process_and_outlive_it(monkeypatch):
    monkeypatch.setenv("CGAP_MOVE_TIMEOUT", "2")
    Path("agent.py").write_text(AGENT)
    with started_partners(["agent.py:Agent"], 2) as (partner,):
        alone = [new_game(partner, key=str(n)) for n in range(5)]
        for game in alone:
            asyncio.run(play_on(game, until=30))
        Path("fail").touch()
        together = [new_game(partner, key=str(n)) for n in range(5)]
        failing = [new_game(partner, 5, seat) for seat in (0, 2)]
        late = GameRecord.new("late", [partner, partner, "Ada", partner, partner], "1")
        asyncio.run(play_on(*together, *failing, until=30))
        Path("fail").unlink()
        asyncio.run(play_on(hanging := LiveGame(late, [partner]), until=9))
        Path("fail").touch()
        asyncio.run(play_on(hanging))
    assert [game.record.moves for game in together] == [game.record.moves for game in alone]
    assert {(game.record.failure, game.record.diverged_at) for game in together} == {(None, None)}
    assert "raised ZeroDivisionError" in failing[0].record.failure
    assert failing[1].record.failure == "the agent agent:Agent exited with status 7"
    assert "gave no answer for 2 seconds" in hanging.record.failure


def test_a_program_that_holds_one_game_gets_a_process_for_each():
    Path("bot.py").write_text(ONE_GAME_PROGRAM)
    with started_partners([f"exec:{sys.executable} bot.py"], 3) as (partner,):
        games = [new_game(partner, 3, seat, key=str(seat)) for seat in range(3)]
        asyncio.run(play_on(*games, until=9))
    assert [(game.record.failure, game.view.turn) for game in games] == [(None, 9)] * 3


def test_an_agent_that_cannot_take_the_table_is_refused_at_once():
    for agent, n_players, message in (("eger-full", 3, "of 2 players"), ("nobody", 2, "no agent")):
        with pytest.raises(CgapError, match=message), started_partners([agent], n_players):
            pass


def test_times_run_from_when_the_table_is_first_shown(piers):
    record = replace(
        new_game(piers).record, started_at=100, moves=(5, 5, 5), times=(103, 104.5, 90)
    )
    assert record.to_game().move_seconds == [3, 1.5, None]
    game, before = new_game(piers), time.time()
    asyncio.run(game.start())
    assert game.record.to_game().played_at >= before
