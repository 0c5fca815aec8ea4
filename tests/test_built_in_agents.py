"""The compiled agents."""

import hashlib
from itertools import product

import numpy as np
import pytest

import cgap
from cgap.agents.compiled import selfplay
from cgap.agents.compiled.agent_parts import MIND
from cgap.agents.compiled.registry import BUILT_IN
from cgap.hanabi.environment import Environment, IllegalMove
from cgap.hanabi.numbering import SORTED_DECK, TABLE_SIZES


def dealt(n_games, n_players=2):
    """Decks, and a mind for each seat."""
    minds = np.zeros((n_games, n_players + 1), MIND)
    minds["dice"] = np.arange(minds.size).reshape(minds.shape)
    decks = np.tile(SORTED_DECK, (n_games, 1))
    selfplay.shuffle(decks, minds[:, -1].copy())
    return decks, minds[:, :-1].copy()


def play_out(names, n_games):
    return selfplay.play_out([BUILT_IN[name] for name in names], *dealt(n_games, len(names)))


def step_through(names, n_games, is_lenient):
    decks, minds = dealt(n_games, len(names))
    environment = Environment(decks, len(names))
    while len(environment.live):
        agent = BUILT_IN[names[environment.seat]]
        numbers = selfplay.choose_numbers(agent, environment.states, environment.live, minds)
        environment.step(numbers, is_lenient=is_lenient(agent))
    return environment.moves()


def test_two_player_games_are_those_of_the_first_release():
    first_release = list(BUILT_IN)[: list(BUILT_IN).index("ladder-4") + 1]
    games = (game for pair in product(first_release, repeat=2) for game in play_out(pair, 20))
    assert hashlib.sha256(b"".join(games)).hexdigest()[:16] == "b34bbd59f2acac3d"


@pytest.mark.parametrize("n_players", TABLE_SIZES)
def test_agents_that_claim_the_standard_rules_keep_them_in_either_loop(n_players):
    able = [name for name, agent in BUILT_IN.items() if agent.max_players >= n_players]
    rng = np.random.default_rng(0)
    for name in able:
        for others in ([name] * (n_players - 1), *rng.choice(able, (2, n_players - 1))):
            team = rng.permutation([name, *others])
            stepped = step_through(team, 50, lambda agent: not agent.is_standard)
            assert stepped == play_out(team, 50)


@pytest.mark.parametrize("name", [name for name, a in BUILT_IN.items() if not a.is_standard])
def test_the_others_do_break_them(name):
    with pytest.raises(IllegalMove, match=r"all 8 tokens|touches no card"):
        step_through([name, "eger-intentional"], 500, lambda agent: agent.name != name)


def test_a_table_that_is_too_large_names_the_agents_that_can_play_at_it():
    with pytest.raises(cgap.CgapError, match=r"eger-full plays games of 2 players, not 3.*piers"):
        play_out(["piers", "eger-full", "piers"], 1)
