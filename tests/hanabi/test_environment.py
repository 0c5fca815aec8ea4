"""The compiled environment, against OpenSpiel, JaxMARL and a twin."""

import pickle

import naive
import numpy as np
import pytest

from cgap import CgapError
from cgap.hanabi.environment import Environment, IllegalMove, observation_size
from cgap.hanabi.numbering import SORTED_DECK, TABLE_SIZES, count_moves

ROUNDING = 2 * np.finfo(np.float32).eps


def shuffled(n_games, seed=0):
    return np.random.default_rng(seed).permuted(np.tile(SORTED_DECK, (n_games, 1)), axis=1)


def lasting_moves(environment, rng, allowed=None):
    """Random moves of players who peek at their cards, so that most games reach the last round."""
    size = environment.hand_size
    weights = (environment.legal_moves() if allowed is None else allowed).astype(float)
    weights[:, :size] *= 0.4
    for row, game in enumerate(environment.live):
        table = environment.table(game)
        for slot, order in enumerate(table.orders(environment.seat)):
            suit, rank = table.deck[order]
            weights[row, size + slot] = 30 if table.stacks[suit] == rank - 1 else 0.04
    return np.array([rng.choice(len(row), p=row / row.sum()) for row in weights])


def test_the_sizes_are_the_published_ones():
    assert list(map(observation_size, TABLE_SIZES)) == [658, 956, 1041, 1280]
    assert list(map(count_moves, TABLE_SIZES)) == [20, 30, 38, 48]


@pytest.mark.parametrize("n_players", TABLE_SIZES)
def test_every_bit_of_every_seat_is_openspiels(n_players):
    pyspiel = pytest.importorskip("pyspiel")
    hanabi, rng = pyspiel.load_game("hanabi", {"players": n_players}), np.random.default_rng(0)
    environment = Environment(shuffled(30, n_players), n_players)
    states = [hanabi.new_initial_state() for _ in environment.decks]
    draws = [iter(deck) for deck in environment.decks.tolist()]
    ever_set = np.zeros(observation_size(n_players), bool)
    while len(environment.live):
        assert [i for i, s in enumerate(states) if not s.is_terminal()] == list(environment.live)
        for game in environment.live:
            while states[game].is_chance_node():
                states[game].apply_action(next(draws[game]))
        theirs = [states[game] for game in environment.live]
        for seat in range(n_players):
            ours = environment.observe(seat)
            np.testing.assert_array_equal(ours, [s.observation_tensor(seat) for s in theirs])
            masks = [state.legal_actions_mask(seat) for state in theirs]
            np.testing.assert_array_equal(environment.legal_moves(seat), masks)
            ever_set |= ours.any(axis=0)
        numbers = lasting_moves(environment, rng)
        environment.step(numbers)
        for state, number in zip(theirs, numbers, strict=True):
            state.apply_action(number)
    assert all(state.is_terminal() for state in states)
    assert ever_set.mean() > 0.95


@pytest.mark.parametrize("n_players", TABLE_SIZES)
def test_every_weighted_value_of_every_seat_is_jaxmarls(n_players):
    pytest.importorskip("jaxmarl", reason="needs jaxmarl")
    import jax
    from jaxmarl.environments.hanabi.hanabi import HanabiEnv

    theirs, rng = HanabiEnv(n_players), np.random.default_rng(0)
    environment = Environment(shuffled(60, n_players), n_players)
    pairs = np.stack(np.divmod(environment.decks, 5), axis=-1).astype(int)
    observed, states = jax.vmap(theirs.reset_from_deck_of_pairs)(pairs)
    step = jax.jit(jax.vmap(theirs.step_env, (None, 0, 0)))
    legal_moves = jax.jit(jax.vmap(theirs.get_legal_moves))
    while len(live := environment.live):
        assert not np.asarray(states.terminal)[live].any()
        legal = legal_moves(states)
        for seat, agent in enumerate(theirs.agents):
            ours, masks = environment.observe(seat, is_weighted=True), np.asarray(legal[agent])
            np.testing.assert_allclose(ours, np.asarray(observed[agent])[live], rtol=ROUNDING)
            np.testing.assert_array_equal(environment.legal_moves(seat), masks[live, :-1])
            assert (masks[live, -1] == (seat != environment.seat)).all()
        numbers = np.full(len(pairs), count_moves(n_players))
        numbers[live] = lasting_moves(environment, rng)
        environment.step(numbers[live])
        observed, states, *_ = step(jax.random.key(0), states, dict.fromkeys(observed, numbers))
        assert np.asarray(states.terminal)[np.setdiff1d(live, environment.live)].all()


@pytest.mark.parametrize("n_players", TABLE_SIZES)
def test_the_twin_agrees_on_both_encodings_and_on_moves_outside_the_rules(n_players):
    environment, rng = Environment(shuffled(3), n_players), np.random.default_rng(0)
    twins = [naive.Watcher(deck, n_players) for deck in environment.decks.tolist()]
    size, unusual = environment.hand_size, set()
    while len(environment.live):
        live, legal = [twins[game] for game in environment.live], environment.legal_moves()
        assert legal.tolist() == [twin.legal_mask() for twin in live]
        assert environment.table(environment.live[0]).legal_numbers() == list(legal[0].nonzero()[0])
        seat, is_weighted = rng.integers(n_players), environment.turn % 3 == 0
        expected = np.float32([twin.vector(seat, is_weighted) for twin in live])
        ours = environment.observe(seat, is_weighted=is_weighted)
        np.testing.assert_allclose(ours, expected, rtol=ROUNDING)
        allowed = legal.copy()
        allowed[:, :size] = legal[:, size : 2 * size]
        allowed[:, 2 * size :] = legal[:, 2 * size :].any(axis=1, keepdims=True)
        numbers = lasting_moves(environment, rng, allowed) * (environment.turn > 0)
        unusual |= {n < size for n, mask in zip(numbers, legal, strict=True) if not mask[n]}
        environment.step(numbers, is_lenient=True)
        for twin, number in zip(live, numbers, strict=True):
            twin.apply(twin.numbered()[number])
    assert unusual == {True, False}
    assert all(twin.is_over for twin in twins)


@pytest.mark.parametrize(
    ("number", "reason"),
    [
        (0, "move 0 is illegal: seat 0 discards with all 8 tokens"),
        (14, "move 14 is illegal: seat 0 hints colour 4, which touches no card of seat 1"),
        (20, "20 is not a move in a game of 2 players"),
        (-1, "-1 is not a move"),
    ],
)
def test_an_illegal_move_names_its_game_and_changes_none(number, reason):
    environment = Environment([SORTED_DECK] * 3)
    environment.stop([0])
    before = environment.observe()
    with pytest.raises(IllegalMove, match=f"game 2, turn 0: {reason}") as caught:
        environment.step([5, number], is_lenient=[True, False])
    assert pickle.loads(pickle.dumps(caught.value)).game == 2
    np.testing.assert_array_equal(environment.observe(), before)
    assert environment.moves() == [b""] * 3


@pytest.mark.parametrize(
    ("decks", "n_players", "message"),
    [
        ([SORTED_DECK], 6, "2 to 5 players"),
        (SORTED_DECK, 2, r"shape \(games, 50\)"),
        ([SORTED_DECK, SORTED_DECK + 1], 2, "game 1: impossible deck: 25 is not a card"),
        ([SORTED_DECK, SORTED_DECK * 0], 2, "game 1: impossible deck: it has 50 of suit 0 rank 1"),
    ],
)
def test_an_impossible_table_is_refused(decks, n_players, message):
    with pytest.raises(CgapError, match=message):
        Environment(decks, n_players)
