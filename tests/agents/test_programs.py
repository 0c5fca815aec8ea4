"""`exec:` agents: any program, over lines of JSON."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import blocks, rows, tuples, value

import cgap
from cgap.agents import Discard, HintColour, Play, VectorPolicy
from cgap.agents.match import Match
from cgap.agents.observer import moves_by_number
from cgap.agents.roster import find_player, started_players

LOOP = """
import json, os, sys, time
log = open("log.jsonl", "w")
for line in sys.stdin:
    log.write(line)
    m = json.loads(line)
    if m["type"] == "move":
        place = 7 * m["turn"] % len(m["legal"]) if m["lives"] > 1 else -(m["tokens"] == 8)
        answer = {{"move": m["legal"][place]}}
        {}
        print(json.dumps(answer), flush=True)
"""


def program(statement="pass", file="bot.py"):
    Path(file).write_text(LOOP.format(statement))
    return f"exec:{shlex.quote(sys.executable)} -S {shlex.quote(file)}"


def play(agents, n_games):
    with started_players(agents) as team:
        return list(Match(team, 0, "", range(n_games))())


def log():
    return list(map(json.loads, Path("log.jsonl").read_text().splitlines()))


def as_json(event, n_players):
    move = event.move
    told = {"seat": event.seat, "move": moves_by_number(n_players, event.seat).index(move)}
    if isinstance(move, Play | Discard):
        kind = type(move).__name__.lower()
        return told | {
            "kind": kind, "slot": move.slot, "card": list(event.card), "is_scored": event.is_scored
        }  # fmt: skip
    about = {"suit": move.suit} if isinstance(move, HintColour) else {"rank": move.rank}
    return told | {"kind": "hint", "receiver": move.receiver, "touched": [*event.touched]} | about


@pytest.mark.parametrize("n_players", [2, 3, 4, 5])
@pytest.mark.slow
def test_a_program_is_told_what_a_python_agent_sees_and_no_more(n_players):
    seen = []

    def twin(obs):
        seen.append(obs)
        legal = sorted(map(moves_by_number(n_players, obs.seat).index, obs.legal_moves))
        number = legal[7 * obs.turn % len(legal) if obs.lives > 1 else -(obs.tokens == 8)]
        return moves_by_number(n_players, obs.seat)[number]

    theirs, ours = (play([agent] * n_players, 6) for agent in (program(), twin))
    assert [game.moves for game in theirs] == [game.moves for game in ours]
    requests = sorted((m for m in log() if m["type"] == "move"), key=lambda m: m["game"])
    assert len(requests) == len(seen)
    assert min(obs.deck_left for obs in seen) == 0
    events, hands = {}, {(m["game"], m["seat"]): m["hands"] for m in log() if m["type"] == "start"}
    for message, obs in zip(requests, seen, strict=True):
        for name in ("seat", "turn", "lives", "tokens", "deck_left", "stacks", "discards", "hands"):
            assert message[name] == json.loads(json.dumps(getattr(obs, name))), name
        assert message["knowledge"] == [
            [{"suits": [*card.suits], "ranks": [*card.ranks]} for card in hand]
            for hand in obs.knowledge
        ]
        key = message["game"], message["seat"]
        for event in message["events"]:
            drawn = event.pop("drawn", None)
            if event["seat"] == obs.seat:
                assert drawn is None
            elif event["kind"] != "hint":
                assert hands[key][event["seat"]].pop(event["slot"]) == event["card"]
                hands[key][event["seat"]] += [drawn] if drawn else []
        assert hands[key] == message["hands"]
        events[key] = events.get(key, []) + message["events"]
        assert events[key] == [as_json(event, n_players) for event in obs.history]
    for end in (m for m in log() if m["type"] == "end"):
        n_told = len(events[end["game"], end["seat"]] + end["events"])
        assert n_told == len(theirs[end["game"]].moves) // 3


@pytest.mark.parametrize(("want", "encoding"), [("vector", "hle"), ("jaxmarl-vector", "jaxmarl")])
def test_the_vector_is_sent_on_request(want, encoding):
    seen = []

    def policy(obs, legal):
        seen.append(obs[0].copy())
        return legal.argmax(axis=1)

    asking = f"answer = {{'move': m['legal'][0]}} if 'vector' in m else {{'want': '{want}'}}"
    play([program(asking)] * 2, 1)
    play([VectorPolicy(policy, encoding=encoding)] * 2, 1)
    first, *requests = (m for m in log() if m["type"] == "move")
    assert "vector" not in first
    assert np.array_equal(np.float32([m["vector"] for m in requests]), seen)


@pytest.mark.parametrize(("asked", "most"), [("pass", 8), ("answer['games_at_once'] = 1", 1)])
def test_games_are_in_flight_together_unless_the_program_objects(asked, most):
    play([program(asked), "iggi"], 20)
    steps = [{"start": 1, "end": -1}.get(m["type"], 0) for m in log()]
    assert np.cumsum(steps).max() == most


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        ("os.abort()", r"crashed \(Abort"),
        ("sys.exit(4)", "exited with status 4"),
        ("time.sleep(600)", "gave no answer for 2 seconds"),
        ("print('thinking')", "answered 'thinking', and not .* must go to stderr"),
        ("answer = {'action': 3}", "answered .*it has no move"),
        ("answer['move'] = 99", r"made an illegal move \(99 is not a move"),
        ("answer['why'] = 'x' * 10**6", "wrote a line of more than 2,000 bytes"),
    ],
)
@pytest.mark.slow
def test_a_program_that_fails_is_named_and_its_games_are_kept(failure, reason, monkeypatch):
    if "sleep" in failure:
        monkeypatch.setenv("CGAP_MOVE_TIMEOUT", "2")
    agent = program(f"if (m['game'], m['turn']) == (5, 3): {failure}")
    with pytest.raises(cgap.CgapError, match=f"/0/5, turn 3: the agent mine {reason}"):
        cgap.simulate(f"{agent} as mine", games=9, dataset="d")
    assert value("select count(*) from games") == 4


def test_a_command_is_no_shell_script_and_its_name_has_no_folders():
    agent = program(file=str(Path("my bot; touch x.py").absolute()))
    cgap.simulate(agent, games=1, dataset="d")
    assert tuples("select distinct actor from seats") == [
        (f"exec:{Path(sys.executable).name} -S my bot; touch x.py",)
    ]
    assert not Path("x.py").exists()
    for command, message in [("./absent", "cannot start ./absent"), (" ", "takes a command")]:
        with pytest.raises(cgap.CgapError, match=message):
            find_player(f"exec:{command}")


@pytest.mark.skipif(not shutil.which("node"), reason="needs node on PATH")
@pytest.mark.slow
def test_the_manuals_agent_plays_its_convention():
    Path("bot.js").write_text(blocks("reference/programs.md", "javascript")[0])
    for n_players in (2, 5):
        cgap.simulate("exec:node bot.js", games=30, n_players=n_players, dataset=f"d{n_players}")
    assert all(row["ci_low"] > 0.05 for row in rows("from gap_by_actor"))
    found = cgap.compare("exec:node bot.js", "iggi", games=3)
    assert (found["a"][0].as_py(), found["difference"][0].as_py() > 0) == ("exec:node bot.js", True)


def test_a_program_may_call_its_move_a_fallback_unless_it_is_a_play():
    first = 'answer = {"move": m["legal"][-1], "fallback": m["turn"] in (2, 4)}'
    (game,) = play([program(first), "simple"], 1)
    assert (game.fallback_turns, game.fallbacks) == ([2, 4], [2, 0])
    (reject,) = play([program('answer = {"move": 5, "fallback": True}'), "simple"], 1)
    assert "gave a play as a fallback" in reject.reason
