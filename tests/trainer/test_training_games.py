"""The trainer's kernels, which need no PyTorch."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import naive
import naive_drawing
import numpy as np
import pytest
from numpy.random import default_rng
from scipy.stats import chisquare

from cgap.agents.trained.chances import write_each
from cgap.hanabi.environment import Environment
from cgap.trainer.games import LITERAL_BELIEF, Games
from cgap.trainer.kernels import STAY

pytestmark = pytest.mark.slow  # They compile.
N_DRAWS = 20_000


@pytest.fixture(scope="module")
def new_games():
    with ThreadPoolExecutor(3) as threads:
        yield lambda n, seed=0, n_threads=1: Games(n, default_rng(seed), threads, n_threads)


def card_of(identity):
    return identity // 5, identity % 5 + 1


def cards_of(identities):
    return [card_of(identity) for identity in identities.tolist() if identity < 25]


def table_of(state):
    deck = [{"suitIndex": suit, "rank": rank} for suit, rank in cards_of(state["identity"][:50])]
    return naive.Table({"deck": deck, "players": ["a", "b"]})


def number_of(table, action):
    if action["type"] >= naive.COLOUR:
        return action["value"] + (10 if action["type"] == naive.COLOUR else 14)
    return table.hands[table.seat].index(action["target"]) + 5 * (action["type"] == naive.PLAY)


def position(new_games, seed, n_turns):
    """One game after random moves that never fail, and the naive table beside it."""
    games, rng, numbers = new_games(1, seed), random.Random(seed), []
    table = table_of(games.states[0])
    while table.turn < n_turns and table.turns_left != 1:
        actions = [
            action
            for action in table.legal_actions()
            if action["type"] != naive.PLAY or table.deck[action["target"]] in table.playable()
        ]
        action = rng.choice(actions)
        numbers.append(number_of(table, action))
        games.step(np.array(numbers[-1:]))
        table.apply(action)
    return games, table, numbers


def redrawn(new_games, game, beliefs, n_draws=N_DRAWS):
    real, copies = new_games(n_draws), new_games(n_draws, seed=1)
    real.states[:], real._histories[:] = game.states[0], game._histories[0]
    with copies.stepping_copies(real, beliefs, np.full(n_draws, STAY)):
        return copies


def knowledge(table):
    return table.unseen(table.seat), [table.allowed[order] for order in table.hands[table.seat]]


def fit_of(drawn, chances):
    """The p-value of these draws under these chances. Rare outcomes are pooled."""
    counts = Counter(drawn)
    assert set(counts) <= set(chances)
    pools = [[0, 0.0]]
    for outcome in sorted(chances, key=chances.get):
        if pools[-1][1] >= 20:
            pools.append([0, 0.0])
        pools[-1][0] += counts[outcome]
        pools[-1][1] += chances[outcome] * len(drawn)
    return chisquare(*zip(*pools, strict=True)).pvalue


def test_the_naive_chances_can_be_checked_on_paper():
    # The second slot must hold an a, which leaves one a and one b for the first.
    chances = naive_drawing.hand_chances(Counter("aab"), [{"a", "b"}, {"a"}])
    assert chances == {("a", "a"): 0.5, ("b", "a"): 0.5}


@pytest.mark.parametrize("is_learned", [False, True])
@pytest.mark.parametrize(("seed", "n_turns"), [(1, 30), (2, 45), (3, 60), (4, 70)])
def test_hands_and_decks_are_drawn_with_the_naive_chances(new_games, seed, n_turns, is_learned):
    game, table, _ = position(new_games, seed, n_turns)
    learned = default_rng(seed).lognormal(size=(1, 5, 25)).astype(np.float32)
    beliefs, other = (learned, LITERAL_BELIEF) if is_learned else (LITERAL_BELIEF, learned)
    copies = redrawn(new_games, game, beliefs)

    def chances_under(factors):
        factors = factors[0].tolist()
        return naive_drawing.hand_chances(
            *knowledge(table), lambda slot, card: factors[slot][5 * card[0] + card[1] - 1]
        )

    hands, chances = [tuple(cards_of(hand)) for hand in copies.hands], chances_under(beliefs)
    assert fit_of(hands, chances) > 0.001
    assert fit_of(hands, chances_under(other)) < 1e-9
    tops = naive_drawing.top_card_chances(table.unseen(table.seat), chances)
    assert fit_of(cards_of(copies.states["identity"][:, table.drawn]), tops) > 0.001


@pytest.mark.parametrize("n_turns", [0, 9, 40, 100])
def test_a_copy_is_a_game_that_the_mover_cannot_tell_from_the_real_one(new_games, n_turns):
    game, _, numbers = position(new_games, 5, n_turns)
    copies = redrawn(new_games, game, LITERAL_BELIEF, 50)
    assert (copies.inputs == game.inputs).all() and (copies.legal == game.legal).all()
    assert len(np.unique(copies.hands, axis=0)) > 1

    replayed = Environment(copies.states["identity"][:, :50])
    for number in numbers:
        replayed.step(np.full(50, number))
    seen = np.zeros((50, 704), np.float32)
    seen[:, :658] = replayed.observe()
    write_each(seen, replayed.states, replayed.live)
    assert abs(seen * 255 - copies.inputs).max() < 0.501
    for state in copies.states:
        bits, hand = state["bit"][:50].tolist(), state["hands"][state["seat"]]
        assert sorted(bits) == list(range(50))
        held = hand[: state["hand_len"][state["seat"]]]
        assert state["held"][state["seat"]] == sum(1 << bits[order] for order in held)


def test_a_belief_that_no_hand_fits_gives_way_to_the_literal_one(new_games):
    game = new_games(1)
    only_one_five = np.zeros((1, 5, 25), np.float32)
    only_one_five[..., 4] = 1
    hands = redrawn(new_games, game, only_one_five, 200).hands
    assert set(hands.flatten().tolist()) == {
        5 * suit + rank - 1 for suit, rank in table_of(game.states[0]).unseen(0)
    }


def test_games_follow_the_naive_rules_and_are_dealt_again(new_games):
    games, rng, finished = new_games(12, n_threads=3), random.Random(0), []
    tables, weights = [table_of(state) for state in games.states], np.zeros((12, 5, 25), np.uint8)
    for _ in range(120):
        games.literal_weights(weights)
        numbers, rewards = [], []
        for index, table in enumerate(tables):
            actions, (unseen, allowed) = table.legal_actions(), knowledge(table)
            assert {number_of(table, a) for a in actions} == set(np.flatnonzero(games.legal[index]))
            assert cards_of(games.hands[index]) == [table.deck[o] for o in table.hands[table.seat]]
            assert weights[index].tolist() == [
                [unseen[card] * (card in cards) for card in map(card_of, range(25))]
                for cards in [*allowed, ()][:5]
            ]
            # Half of the games stop playing cards after two strikes, and so reach their end.
            is_careful = index % 2 and table.lives == 1
            action = rng.choice([a for a in actions if a["type"] != naive.PLAY or not is_careful])
            numbers.append(number_of(table, action))
            before = sum(table.stacks)
            table.apply(action)
            rewards.append(sum(table.stacks) - before if table.lives else -0.5 * before)
        games.step(np.array(numbers), 0.5)
        assert games.rewards.tolist() == rewards
        assert games.has_ended.tolist() == [table.is_over for table in tables]
        for index in np.flatnonzero(games.has_ended):
            finished.append((sum(tables[index].stacks), tables[index].lives > 0))
            tables[index] = table_of(games.states[index])
    played, has_lives = np.array(finished).T
    assert 0 < has_lives.mean() < 1
    assert games.take_scores() == pytest.approx(((played * has_lives).mean(), played.mean()))


def test_decks_are_shuffled_evenly_whatever_the_number_of_threads(new_games):
    decks = new_games(N_DRAWS).states["identity"][:, :50]
    assert (decks == new_games(N_DRAWS, n_threads=3).states["identity"][:, :50]).all()
    chances = {card: n / 50 for card, n in Counter(naive.STANDARD.cards).items()}
    assert min(fit_of(cards_of(decks[:, order]), chances) for order in (0, 1, 25, 49)) > 0.001
