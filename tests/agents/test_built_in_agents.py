"""The compiled agents."""

import hashlib
import random
from collections import Counter
from itertools import product

import naive
import numpy as np
import pytest
from helpers import tuples
from naive_agents import TWINS

import cgap
from cgap.agents import Card, Discard, Event, HintColour, HintRank, Knowledge, Observation, Play
from cgap.agents.compiled import game_loop
from cgap.agents.compiled.agent_parts import AGENT_STATE
from cgap.agents.compiled.registry import COMPILED_AGENTS
from cgap.agents.panel import PANEL
from cgap.derive.batch import to_games
from cgap.hanabi.environment import Environment, IllegalMove
from cgap.hanabi.numbering import SORTED_DECK, TABLE_SIZES, move_table
from cgap.hanabi.table import Table, moves_of
from cgap.store.lake import Lake


def dealt(n_games, n_players=2):
    """Decks, and an agent state for each seat."""
    agent_states = np.zeros((n_games, n_players + 1), AGENT_STATE)
    agent_states["rng_state"] = np.arange(agent_states.size).reshape(agent_states.shape)
    decks = np.tile(SORTED_DECK, (n_games, 1))
    game_loop.shuffle(decks, agent_states[:, -1].copy())
    return decks, agent_states[:, :-1].copy()


def play_out(names, n_games):
    return game_loop.play_out(
        [COMPILED_AGENTS[name] for name in names], *dealt(n_games, len(names))
    )


def stepped(names, n_games, is_lenient=lambda agent: not agent.is_standard):
    decks, agent_states = dealt(n_games, len(names))
    environment = Environment(decks, len(names))
    while len(environment.live):
        agent = COMPILED_AGENTS[names[environment.seat]]
        numbers = game_loop.choose_numbers(
            agent, environment.states, environment.live, agent_states
        )
        environment.step(numbers, is_lenient=is_lenient(agent))
    return environment


def as_move(table, action):
    if action["type"] >= naive.COLOUR:
        kind = HintColour if action["type"] == naive.COLOUR else HintRank
        return kind(action["value"], receiver=action["target"])
    kind = Play if action["type"] == naive.PLAY else Discard
    return kind(table.hands[table.seat].index(action["target"]))


def observation(table, history):
    """What the mover of a naive table sees."""

    def known(order):
        suits, ranks = (
            tuple(sorted(set(part))) for part in zip(*table.allowed[order], strict=True)
        )
        return Knowledge(suits, ranks, len(table.touched_on[order]))

    seat, partner = table.seats_from(table.seat)[:2]
    knowledge = [tuple(map(known, hand)) for hand in table.hands]
    hands = [tuple(Card(*table.deck[order]) for order in hand) for hand in table.hands]
    hands[seat] = ()
    return Observation(
        seat=seat,
        turn=table.turn,
        lives=table.lives,
        tokens=table.tokens,
        deck_left=50 - table.drawn,
        stacks=table.stacks,
        discards=table.discards,
        hands=hands,
        knowledge=knowledge,
        hand=knowledge[seat],
        partner_hand=hands[partner],
        partner_knowledge=knowledge[partner],
        unseen=table.unseen(seat),
        history=history,
        legal_moves={as_move(table, action) for action in table.legal_actions()},
        rng=None,
    )


@pytest.mark.parametrize(
    ("name", "n_players"),
    [(name, n) for name in TWINS for n in TABLE_SIZES if n <= COMPILED_AGENTS[name].max_players],
)
def test_each_move_is_one_that_the_twin_allows(name, n_players):
    # Eger's Intentional leaves its partner 8 tokens most often, and a ladder gives hints to trust.
    partners = ("internal", "eger-intentional" if name.startswith("eger") else "ladder-4")
    teams = [[name] * (n_players - 1) + [partners[0]], [partners[1]] + [name] * (n_players - 1)]
    n_games, n_checked = 10 if n_players == 2 or name == "flawed" else 2, 0
    for team in teams:
        for deck, moves in zip(dealt(n_games, n_players)[0], play_out(team, n_games), strict=True):
            table, history = naive.Watcher(deck.tolist(), n_players), []
            for made in np.frombuffer(moves, np.uint8).reshape(-1, 3).tolist():
                action = table.numbered()[move_table(n_players)[table.seat].tolist().index(made)]
                seat, move = table.seat, as_move(table, action)
                if team[seat] == name:
                    assert move in TWINS[name](observation(table, history)), (deck, table.turn)
                    n_checked += 1
                table.apply(action)
                history.append(Event(seat, move, touched=table.last.get("touched", ())))
    assert n_checked > 20


def test_two_player_games_are_those_of_the_first_release():
    first_release = list(COMPILED_AGENTS)[: list(COMPILED_AGENTS).index("ladder-4") + 1]
    games = (game for pair in product(first_release, repeat=2) for game in play_out(pair, 20))
    assert hashlib.sha256(b"".join(games)).hexdigest()[:16] == "b34bbd59f2acac3d"


@pytest.mark.parametrize("n_players", TABLE_SIZES)
def test_agents_that_claim_the_standard_rules_keep_them_in_either_loop(n_players):
    able = [name for name, agent in COMPILED_AGENTS.items() if agent.max_players >= n_players]
    rng = np.random.default_rng(0)
    for name in able:
        for others in ([name] * (n_players - 1), *rng.choice(able, (2, n_players - 1))):
            team = rng.permutation([name, *others])
            environment = stepped(team, 50)
            assert environment.moves() == play_out(team, 50)


def test_every_member_of_the_panel_claims_the_standard_rules():
    assert [name for name in PANEL if not COMPILED_AGENTS[name].is_standard] == []


@pytest.mark.parametrize("name", [name for name, a in COMPILED_AGENTS.items() if not a.is_standard])
def test_the_other_agents_do_break_the_standard_rules(name):
    with pytest.raises(IllegalMove, match=r"all 8 tokens|touches no card"):
        stepped([name, "eger-intentional"], 500, lambda agent: agent.name != name)


def test_a_table_that_is_too_large_names_the_agents_that_can_play_at_it():
    with pytest.raises(cgap.CgapError, match=r"eger-full plays games of 2 players, not 3.*piers"):
        play_out(["piers", "eger-full", "piers"], 1)


@pytest.mark.parametrize("n_players", [2, 4])
def test_no_agent_sees_its_own_cards_or_the_deck(n_players):
    decks, agent_states = dealt(10, n_players)
    environment, rng = Environment(decks, n_players), random.Random(0)
    able = [agent for agent in COMPILED_AGENTS.values() if agent.max_players >= n_players]
    while len(live := environment.live):
        others = environment.states.copy()
        for game in live:
            table, other = environment.table(game), others[game]
            hidden = table.orders(table["seat"]) + list(range(table["n_drawn"], 50))
            shuffled = rng.sample(hidden, len(hidden))
            for field in ("identity", "bit"):
                other[field][hidden] = other[field][shuffled]
            other["held"][table["seat"]] = rng.getrandbits(50)
        for agent in able:
            true, false = (
                game_loop.choose_numbers(agent, states, live, agent_states.copy())
                for states in (environment.states, others)
            )
            assert true.tolist() == false.tolist()
        environment.step(
            game_loop.choose_numbers(COMPILED_AGENTS["piers"], others, live, agent_states)
        )


def test_the_shuffle_is_splitmix64_under_fisher_yates():
    state, expected = 12345, list(range(50))
    for last in range(49, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        other = (bits >> 32) * (last + 1) >> 32
        expected[last], expected[other] = expected[other], expected[last]
    decks, generators = np.arange(50, dtype=np.uint8)[None].copy(), np.zeros(1, AGENT_STATE)
    generators["rng_state"] = 12345
    game_loop.shuffle(decks, generators)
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
    states = stepped([f"eger-{first}", f"eger-{second}"], 2000).states
    assert states["score"].mean() == pytest.approx(score, abs=0.3)


@pytest.mark.slow
def test_egers_agents_allow_the_moves_that_hanabidata_records(real_store):
    lake, turns, allowed = Lake(real_store), Counter(), Counter()
    shards = [s for s in lake.manifest().shards if (s.kind, s.name) == ("games", "hanabidata")]
    # Each state is played 60 times, each time with a seed of its own.
    agent_states, everywhere = dealt(60)[1], np.arange(60)
    for game in (game for shard in shards for game in to_games(lake.read(shard))):
        agent, table = COMPILED_AGENTS[game.players[0]], Table(game)
        # A hint may have been aimed at any of several cards, so Outer has several memories.
        memories = {bytes(60)}
        for turn, move in enumerate(moves_of(game)):
            if turn % 2 == 0:
                states, fitting = np.repeat(table.state, 60), set()
                is_held = np.bincount(table.orders(1), minlength=60).astype(np.int8)
                for memory in memories:
                    agent_states["aimed"] = np.frombuffer(memory, np.int8)
                    numbers = game_loop.choose_numbers(agent, states, everywhere, agent_states)
                    is_made = (move_table(2)[0, numbers] == move).all(axis=1)
                    fitting.update(map(bytes, agent_states["aimed"][is_made, 0] * is_held))
                turns[agent.name] += 1
                allowed[agent.name] += bool(fitting)
                memories = fitting or memories
            table.step(*move)
    assert turns == {"eger-intentional": 20_256, "eger-full": 17_414, "eger-outer": 14_162}
    assert min(allowed[name] / turns[name] for name in turns) >= 0.995, (allowed, turns)


@pytest.mark.slow
def test_a_partner_that_ignores_the_cards_leaves_no_gap():
    cgap.simulate(["flawed", "blind"], games=12_000, dataset="zero", workers=1)
    ((gap, error),) = tuples("select gap, gap_se from gap_by_partner where partner = 'blind'")
    assert error < 0.0015
    assert abs(gap) < 3 * error
    signal, low, high = tuples(
        "select signal, ci_low, ci_high from hint_signal where actor = 'blind'"
    )[0]
    assert abs(signal) < high - low
