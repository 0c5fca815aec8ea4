"""Logs whose logger was at fault, or played by other rules."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pyspiel
import pytest
import writers
from helpers import load, write_lines
from naive import DISCARD, random_game

import cgap
from cgap.derive import logger_faults
from cgap.derive.intake import intake
from cgap.derive.labels import Labels
from cgap.ingest.containers.unpacking import Unpacker
from cgap.ingest.formats import hle_parameters
from cgap.ingest.planning import plan

GAMES = [random_game(seed, slips=0.02) for seed in range(8)]


def swapped(game):
    exchanged = [a | {"type": {0: 1, 1: 0}.get(a["type"], a["type"])} for a in game["actions"]]
    return game | {"actions": exchanged}


def assert_refused(path, words):
    """As an ingest judges, without the cost of a store."""
    (job,) = plan(Unpacker(Path()).files([Path(path)])).jobs()
    items = intake(job.items(), "test", Labels())
    counts = sum((item for item in items if isinstance(item, Counter)), Counter())
    errors_in = [*logger_faults.errors_in(counts), *hle_parameters.errors_in(counts)]
    assert re.search(words, errors_in[0])


@pytest.mark.parametrize(
    "write", [writers.second_spelling, writers.jaxmarl, writers.ah2ac2, writers.openspiel]
)
def test_swapped_numbers_are_refused_in_every_format(write, monkeypatch):
    def steps(game, honest=writers.steps):
        return ((a, (n + 5) % 10 if n < 10 else n, table) for a, n, table in honest(game))

    monkeypatch.setattr(writers, "steps", steps)
    for game in GAMES[:3]:
        files = write(swapped(game) if write is writers.second_spelling else game)
        writers.save(files, Path(f"logs/{game['id']}"))
    assert_refused("logs", "3 of 3 games.*probably swapped")


def test_a_swapped_file_or_game_does_not_hide_among_sound_ones():
    write_lines(GAMES, "logs/sound.jsonl")
    write_lines(map(swapped, GAMES[:5]), "logs/other.jsonl")
    with pytest.raises(cgap.CgapError, match=r"5 of 5 games in .*other.*swapped.*Nothing was"):
        cgap.ingest_logs("logs", "test")
    assert cgap.datasets() == []
    summary = load([*GAMES[1:], swapped(GAMES[0])])
    assert (summary.loaded, summary.rejected) == (7, 1)
    assert "probably swapped" in summary.rejects[0].reason


def test_one_surplus_move_is_accepted_and_more_in_most_games_are_not():
    games = [writers.jaxmarl(random_game(seed, slips=0.5)) for seed in range(6)]

    def logs(surplus):
        decks = [json.loads(game["decks.json"])[0] for game in games]
        moves = [json.loads(game["actions.json"])[0] + surplus for game in games]
        return writers.save({"d.json": json.dumps(decks), "a.json": json.dumps(moves)}, Path("in"))

    assert_refused(logs([5, 5, 5, 5, 5, 5]), "6 of 6 games run on past their end.*lives")
    summary = cgap.ingest_logs(logs([5]), "test")
    assert (summary.loaded, summary.dropped_moves) == (6, 6)


def test_discards_at_eight_tokens_are_counted():
    game = GAMES[0] | {"actions": [{"type": DISCARD, "target": order} for order in (0, 5)]}
    assert "kept 2 discards at 8 tokens" in str(load([game, GAMES[1]]))


def hle_history(seed, parameters):
    """A game of OpenSpiel, which wraps HLE, as HLE prints it."""
    rng, state = random.Random(seed), pyspiel.load_game("hanabi", parameters).new_initial_state()
    entries, hands, n_moves, size = [], [[], []], 0, 5

    def tokens():
        return int(str(state).split()[5])

    while not state.is_terminal():
        if state.is_chance_node():
            deal = rng.choices(*zip(*state.chance_outcomes(), strict=True))[0]
            entries.append(f"<{state.action_to_string(deal)}>")
            next(hand for hand in hands if len(hand) < size).append(entries[-1][-4:-2])
            state.apply_action(deal)
            continue
        plays = [move for move in state.legal_actions() if size <= move < 2 * size]
        good = [move for move in plays if state.child(move).returns()[0] > state.returns()[0]]
        others = sorted(set(state.legal_actions()) - set(plays))
        move = rng.choice(plays if rng.random() < 0.06 else good or others)
        entry, before = f"<{state.action_to_string(move)} by player {n_moves % 2}", tokens()
        state.apply_action(move)
        entry += " scored" * (move in good) + " info_token" * (tokens() > before)
        entry += f" {hands[n_moves % 2].pop(move % size)}" if move < 2 * size else ""
        entries.append(f"{entry}>")
        n_moves += 1
    return f"[{', '.join(entries)}]\n"


def hle_logs(parameters):
    texts = {f"{seed}.log": hle_history(seed, parameters) for seed in range(12)}
    return writers.save(texts, Path("logs"))


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"colors": 4}, "colors"),
        ({"ranks": 4}, "ranks"),
        ({"max_life_tokens": 1}, "max_life_tokens = 1"),
        ({"max_life_tokens": 2}, "max_life_tokens = 2"),
        ({"max_life_tokens": 5}, "more than 3 lives"),
        ({"max_information_tokens": 10}, "more than 8 tokens"),
    ],
)
def test_hle_logs_that_show_other_parameters_are_refused(parameters, words):
    assert_refused(hle_logs(parameters), words)


def test_standard_hle_logs_load_and_say_what_was_assumed():
    summary = cgap.ingest_logs(hle_logs({}), "test")
    assert (summary.loaded, summary.rejects) == (12, [])
    assert "assumed 5 colours, 5 ranks, 8 tokens and 3 lives" in str(summary)
