"""The interface for Python agents, and the games that they play."""

import dataclasses
import gc
import random
from pathlib import Path
from statistics import fmean

import pytest
from helpers import plays_of, tuples, value
from naive_agents import Twin

import cgap
from cgap.agents import Card, Discard, Fallback, HintColour, HintRank, Play
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.hanabi.game import RANK_HINT
from cgap.hanabi.table import moves_of


def games_of(first, second, n_games, seed=0):
    return list(Match((find_player(first), find_player(second)), seed, "", range(n_games))())


def test_the_compiled_loop_and_the_python_one_play_the_same_games():
    compiled, mixed = games_of("simple", "simple", 20), games_of(Twin("simple"), "simple", 20)
    assert [(g.deck, g.moves) for g in mixed] == [(g.deck, g.moves) for g in compiled]


AGENT = """
import random
from cgap.agents import Play

def chaotic(obs):
    return random.choice(obs.legal_moves)

class Failing:
    n_games = 0

    def __init__(self):
        Failing.n_games += 1

    def act(self, obs):
        return obs.legal_moves[-1] if Failing.n_games < 7 or obs.turn < 4 else 1 / 0
"""


@pytest.mark.slow
def test_a_seed_gives_the_same_games_in_any_order_and_on_any_number_of_processes():
    Path("mine.py").write_text(AGENT)
    cgap.simulate(["mine.py:chaotic", "iggi"], games=20, seed=3, dataset="a", workers=1)
    cgap.simulate(["iggi", "mine:chaotic"], games=20, seed=3, dataset="b", workers=2)
    cgap.simulate(["iggi", "mine:chaotic"], games=20, seed=4, dataset="c")
    assert plays_of("a") == plays_of("b") != plays_of("c")
    assert tuples("select count(*), count(distinct deck_id) from games where dataset = 'a'") == [
        (80, 60)
    ]


@pytest.mark.slow
def test_an_exception_names_agent_game_and_turn_and_keeps_the_finished_games():
    Path("mine.py").write_text(AGENT)
    with pytest.raises(cgap.CgapError) as raised:
        cgap.simulate("mine.py:Failing", games=9, dataset="d")
    message = str(raised.value)
    assert (
        "game mine:Failing/mine:Failing/0/3, turn 4: the agent mine:Failing raised "
        "ZeroDivisionError" in message
    )
    assert "mine.py, line 15" in message
    assert value("select count(*) from games") == 3


@pytest.mark.parametrize("move", [Discard(0), Play(9), Play(-1), Fallback(Play(0)), None, "play 0"])
def test_an_illegal_move_is_named(move):
    (reject,) = games_of(lambda obs: move, "iggi", 3)
    assert (reject.turn, "illegal move" in reject.reason) == (0, True)


def test_an_observation_has_the_posteriors_and_no_way_to_the_deck():
    seen = []

    def gambler(obs):
        move = Twin("flawed").act(obs)
        if isinstance(move, Play):
            seen.append((obs, obs.p_loss(move.slot), obs.p_loss_per_card(move.slot)))
        return move

    cgap.simulate([gambler], games=30, dataset="d")
    assert sorted(chances for _, *chances in seen) == sorted(
        map(list, tuples("select p_loss, p_loss_per_card from plays"))
    )
    assert fmean(p for _, p, _ in seen) > 0.3
    obs = seen[-1][0]
    reachable, kinds = [getattr(obs, field.name) for field in dataclasses.fields(obs)], set()
    while reachable:
        item = reachable.pop()
        if not isinstance(item, type | random.Random):
            kinds.add(type(item).__name__)
            reachable += gc.get_referents(item)
    assert not kinds & {"ndarray", "bytes", "list", "Table", "Game", "function"}
    assert all(isinstance(card, Card) for card in obs.partner_hand)


def test_an_unknown_agent_lists_the_known_ones():
    with pytest.raises(cgap.CgapError, match=r"no agent 'igi'.*iggi"):
        find_player("igi")
    with pytest.raises(cgap.CgapError, match="cannot load missing"):
        find_player("missing.py:act")


def test_a_pairs_games_do_not_depend_on_who_else_is_listed():
    cgap.simulate(["piers"], games=5, dataset="d")
    assert cgap.simulate(["bergh", "piers"], games=5, dataset="d").already_present == 5


def test_a_hint_without_a_receiver_is_the_hint_to_the_next_seat():
    seen = []

    def act(obs):
        seen.append(obs)
        return HintRank(obs.partner_hand[0].rank) if obs.tokens else Play(0)

    (game,) = Match([find_player(act)] * 3, 0, "", range(1))()
    assert [move[:2] for move in moves_of(game)][:3] == [(RANK_HINT, seat) for seat in (1, 2, 0)]
    for obs in seen[:8]:
        following, last = obs.others
        for rank in range(1, 6):
            for hint, seat in ((HintRank(rank), following), (HintRank(rank, receiver=last), last)):
                is_held = any(card.rank == rank for card in obs.hands[seat])
                assert (hint in obs.legal_moves) == (hint in set(obs.legal_moves)) == is_held
    assert seen[1].history[0].move == HintRank(seen[0].partner_hand[0].rank)
    assert seen[1].history[0].move.receiver == 1
    assert HintRank(1) != HintColour(1)


@pytest.mark.parametrize(("n_players", "hand_size"), [(2, 5), (3, 5), (4, 4), (5, 4)])
def test_an_observation_shows_every_other_hand(n_players, hand_size):
    seen = []

    def act(obs):
        seen.append(obs)
        last = obs.others[-1]
        return HintColour(obs.hands[last][0].suit, receiver=last) if obs.tokens else Play(0)

    (game,) = Match([find_player(act)] * n_players, 0, "", range(1))()
    deck = list(map(Card.of, game.deck))
    dealt = [tuple(deck[seat * hand_size :][:hand_size]) for seat in range(n_players)]
    assert seen[1].hands == (dealt[0], (), *dealt[2:])
    assert seen[1].knowledge[-1][0].suits == (dealt[-1][0].suit,)
    assert sum(seen[1].unseen.values()) == 50 - hand_size * (n_players - 1)


def test_at_a_larger_table_each_agent_takes_each_seat_among_each_other():
    cgap.simulate(["iggi", "piers"], games=2, n_players=4, dataset="d")
    teams = "select string_agg(actor[1], '' order by seat) from seats group by game_id"
    expected = ["iiii", "pppp", "ippp", "pipp", "ppip", "pppi", "piii", "ipii", "iipi", "iiip"]
    assert sorted(team for (team,) in tuples(teams)) == sorted(expected * 2)
    with pytest.raises(cgap.CgapError, match="eger-full plays games of 2 players, not 3"):
        cgap.simulate("eger-full", n_players=3, dataset="d")
    with pytest.raises(cgap.CgapError, match="2 to 5 players, not 6"):
        cgap.simulate("iggi", n_players=6, dataset="d")
