"""The compiled agents, and the interface for Python ones."""

import dataclasses
import gc
import random
from collections import Counter
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from helpers import plays_of, run, tuples, value
from naive_agents import TWINS, Twin

import cgap
from cgap.agents import Card, Discard, Fallback, Play
from cgap.agents.compiled import selfplay
from cgap.agents.compiled.agent_parts import MIND
from cgap.agents.match import Match, Sitting
from cgap.agents.roster import BUILT_IN, find_player
from cgap.derive.batch import Batch, to_games, to_table
from cgap.hanabi.table import Table, moves_of
from cgap.store.lake import Lake


def games_of(first, second, n_games, seed=0):
    return list(Match((find_player(first), find_player(second)), seed, "", range(n_games))())


@pytest.mark.parametrize("name", TWINS)
def test_each_move_is_one_that_the_twin_allows(name):
    n_checked = 0

    class Watched(Sitting):
        def choose(self, seat):
            nonlocal n_checked
            observation, move = self.observation(seat), super().choose(seat)
            if seat == watched:
                assert move in TWINS[name](observation), observation
                n_checked += 1
            return move

    for watched, partner in enumerate(("piers", "internal")):
        names = (name, partner) if watched == 0 else (partner, name)
        for game in games_of(*names, 12):
            minds = np.zeros(2, MIND)
            minds["dice"] = n_checked, 1
            game.moves = b""
            outcome = Watched(game, tuple(map(find_player, names)), minds).play()
            assert outcome is game, outcome
    assert n_checked > 100


def test_the_compiled_loop_and_the_python_one_play_the_same_games():
    compiled, mixed = games_of("simple", "simple", 20), games_of(Twin("simple"), "simple", 20)
    assert [(g.deck, g.moves) for g in mixed] == [(g.deck, g.moves) for g in compiled]


def test_no_built_in_agent_sees_its_own_cards_or_the_deck():
    rng = random.Random(0)
    for game in games_of("piers", "bergh", 5):
        table = Table(game)
        for move in moves_of(game):
            other = table.states.copy()
            hidden = table.orders(table["seat"]) + list(range(table["n_drawn"], 50))
            shuffled = rng.sample(hidden, len(hidden))
            for field in ("identity", "bit"):
                other[0][field][hidden] = other[0][field][shuffled]
            other[0]["held"][table["seat"]] = rng.getrandbits(50)
            for agent in range(len(BUILT_IN)):
                chosen = [
                    selfplay.choose(s, np.zeros(1, MIND)[0], agent) for s in (table.states, other)
                ]
                assert chosen[0] == chosen[1]
            table.step(*move)


def test_the_shuffle_is_splitmix64_under_fisher_yates():
    state, expected = 12345, list(range(50))
    for last in range(49, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        other = (bits >> 32) * (last + 1) >> 32
        expected[last], expected[other] = expected[other], expected[last]
    decks, dealers = np.arange(50, dtype=np.uint8)[None].copy(), np.zeros(1, MIND)
    dealers["dice"] = 12345
    selfplay.shuffle(decks, dealers)
    assert decks[0].tolist() == expected


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        ("outer", "outer", 12.90),
        ("intentional", "intentional", 12.68),
        ("full", "full", 17.28),
        ("full", "outer", 7.20),
    ],
)
def test_egers_agents_score_as_the_original_program_does(first, second, score):
    games = games_of(f"eger-{first}", f"eger-{second}", 2000)
    assert Batch(to_table(games, [0] * 2000)).outcomes["score_lenient"].mean() == pytest.approx(
        score, abs=0.3
    )


def test_egers_agents_allow_the_moves_that_hanabidata_records(real_store):
    lake, turns, allowed = Lake(real_store), Counter(), Counter()
    (shard,) = (s for s in lake.manifest().shards if (s.kind, s.name) == ("games", "hanabidata"))
    mind = np.zeros(1, MIND)
    for game in to_games(lake.read(shard)):
        name, table = game.players[0], Table(game)
        # A hint may have been aimed at any of several cards, so Outer has several memories.
        memories = {bytes(60)}
        for turn, move in enumerate(moves_of(game)):
            if turn % 2 == 0:
                fitting, held = set(), table.orders(1)
                for memory in memories:
                    for _ in range(60 if name == "eger-outer" else 30):
                        mind["aimed"][0] = np.frombuffer(memory, np.int8)
                        if selfplay.choose(table.states, mind[0], BUILT_IN.index(name)) == move:
                            fitting.add(
                                bytes(mind["aimed"][0] * np.isin(range(60), held))
                                if move[0] < 4 and name == "eger-outer"
                                else memory
                            )
                            if name != "eger-outer" or move[0] > 3:
                                break
                turns[name] += 1
                allowed[name] += bool(fitting)
                memories = fitting or memories
            table.step(*move)
    assert turns == {"eger-intentional": 20_256, "eger-full": 17_414, "eger-outer": 14_162}
    assert min(allowed[name] / turns[name] for name in turns) >= 0.995, (allowed, turns)


def test_a_partner_that_ignores_the_cards_leaves_no_gap():
    cgap.simulate(["flawed", "blind"], games=12_000, dataset="zero", workers=1)
    ((gap, error),) = tuples("select gap, gap_se from gap_by_partner where partner = 'blind'")
    assert error < 0.0015
    assert abs(gap) < 3 * error
    signal, low, high = tuples(
        "select signal, ci_low, ci_high from hint_signal where actor = 'blind'"
    )[0]
    assert abs(signal) < high - low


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


def test_a_seed_gives_the_same_games_in_any_order_and_on_any_number_of_processes():
    Path("mine.py").write_text(AGENT)
    cgap.simulate(["mine.py:chaotic", "iggi"], games=70, seed=3, dataset="a", workers=1)
    cgap.simulate(["iggi", "mine:chaotic"], games=70, seed=3, dataset="b", workers=2)
    cgap.simulate(["iggi", "mine:chaotic"], games=70, seed=4, dataset="c")
    assert plays_of("a") == plays_of("b") != plays_of("c")
    assert tuples("select count(*), count(distinct deck_id) from games where dataset = 'a'") == [
        (280, 210)
    ]


def test_an_exception_names_agent_game_and_turn_and_keeps_the_finished_games():
    Path("mine.py").write_text(AGENT)
    message = run("simulate", "mine.py:Failing", "--games", 9, "--dataset", "d", status=1).stderr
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


def test_agents_in_two_folders_each_import_their_own_neighbours():
    for folder, slot in (("old", 0), ("new", 3)):
        Path(folder).mkdir()
        Path(folder, "early.py").write_text(f"SLOT = {slot}")
        Path(folder, "late.py").write_text(f"SLOT = {slot}")
        Path(folder, f"{folder}.py").write_text(
            "import early\nfrom cgap.agents import Play\n"
            "def act(obs):\n    import late\n    return Play((early.SLOT + late.SLOT) // 2)"
        )
    run("simulate", "old/old.py:act", "new/new.py:act", "--games", 3, "--dataset", "d")
    slots = tuples("select distinct actor, slot from plays order by 2")
    assert slots == [("old:act", 0), ("new:act", 3)]


def test_a_pairs_games_do_not_depend_on_who_else_is_listed():
    cgap.simulate(["piers"], games=5, dataset="d")
    assert cgap.simulate(["bergh", "piers"], games=5, dataset="d").already_present == 5
