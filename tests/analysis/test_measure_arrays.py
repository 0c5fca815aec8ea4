"""Measuring arrays, training data, and JaxMARL's logs at every table size."""

import json
import re
from pathlib import Path

import naive
import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers import PLAY_COLUMNS, ROOT, load, rows, tuples

import cgap
from cgap.commands.measure import measure
from cgap.exports.observations import export_observations
from cgap.hanabi.numbering import TABLE_SIZES, count_moves

NAMES = ("Ann Onymous", "Bob", "Cat", "Dan", "Eve", "Fay")


def deck_of(game):
    return [5 * card["suitIndex"] + card["rank"] - 1 for card in game["deck"]]


def turns(game):
    """The twin before each move, and the number of that move."""
    twin = naive.Watcher(deck_of(game), len(game["players"]))
    twin.options = game["options"]
    for action in game["actions"]:
        yield twin, twin.numbered().index(action)
        twin.apply(action)


def arrays(games):
    return list(map(deck_of, games)), [[number for _, number in turns(game)] for game in games]


def padded(moves, padding):
    return np.array([row + [padding] * (100 - len(row)) for row in moves])


def write_jaxmarl(decks, moves, folder):
    named = [{"deck": [f"{'RYGWB'[card // 5]}{card % 5 + 1}" for card in deck]} for deck in decks]
    Path(folder).mkdir(parents=True)
    Path(folder, "decks.json").write_text(json.dumps(named))
    Path(folder, "actions.json").write_text(json.dumps(moves))


@pytest.fixture(scope="module")
def two_players():
    return arrays([naive.random_game(seed) for seed in range(12)])


@pytest.mark.slow
def test_arrays_give_the_numbers_of_a_store_that_is_told_no_table_size():
    results = {}
    for n in TABLE_SIZES:
        decks, moves = arrays([naive.random_game(seed, NAMES[:n]) for seed in range(12)])
        # One game is cut short, and one deck is played twice.
        decks, moves = [*decks, decks[1], decks[2]], [*moves, moves[1][:9], moves[2]]
        results[n] = measure(decks, moves, n)
        no_ops = padded(moves, count_moves(n)).tolist()
        write_jaxmarl(decks, no_ops, f"logs/{n}")
    assert cgap.ingest_logs("logs", "logs").loaded == 4 * 14
    for n, result in results.items():
        assert (result.n_games, result.n_unfinished, result.n_dropped_moves) == (14, 1, 0)
        mine = f"n_players = {n}"
        for columns, view, names in (
            ("gap", "gap_by_actor", "gap ci_low ci_high"),
            ("gap", "discard_gap", "discard_gap discard_ci_low discard_ci_high"),
            ("signal", "hint_signal", "hint_signal signal_ci_low signal_ci_high"),
            (
                "n_plays, mean_p, loss_rate",
                "gap_by_actor",
                "n_plays mean_p loss_rate ci_low ci_high",
            ),
        ):
            (stored,) = tuples(f"select {columns}, ci_low, ci_high from {view} where {mine}")
            assert [getattr(result, name) for name in names.split()] == pytest.approx(stored)
        plays = result.plays.select(PLAY_COLUMNS.split(", ")).to_pylist()
        stored = tuples(f"select {PLAY_COLUMNS} from counted_plays where {mine}")
        assert sorted(tuple(play.values()) for play in plays) == sorted(stored)
        bounds = ", ".join(f"avg(score_bound(end_reason, score, variant, {s}))" for s in (-1, 1))
        (stored,) = tuples(f"select {bounds} from games where {mine}")
        assert (result.score_bound_low, result.score_bound_high) == pytest.approx(stored)


def test_a_damaged_game_changes_no_table_size_and_an_ambiguous_log_is_refused():
    for n in TABLE_SIZES:
        decks, moves = arrays([naive.random_game(seed, NAMES[:n]) for seed in range(3)])
        moves[0][4] = 47 if n < 5 else 99
        write_jaxmarl(decks, moves, f"logs/{n}")
    deck = [*range(0, 25, 5)] * 3 + [card for card in decks[0] if card % 5]
    # With three players 20 names the next seat's 1s, and with five the third seat's green.
    write_jaxmarl([deck], [[20, 5]], "logs/short")
    cgap.ingest_logs("logs", "logs")
    assert tuples("select n_players, count(*) from games group by all order by all") == [
        (n, 2) for n in TABLE_SIZES
    ]
    *damaged, short = (row["reason"] for row in rows("from rejects order by file"))
    for n, reason in zip(TABLE_SIZES, damaged, strict=True):
        assert f"not a move in a game of {n} players" in reason
    assert re.search("fit 3 and .*5 players equally well", short)


def test_every_kind_of_array_and_padding_gives_one_result(two_players):
    class OnDevice:
        """As a PyTorch tensor on a GPU."""

        def __init__(self, array):
            self.cpu = lambda: np.asarray(array)

    decks, moves = two_players
    expected = measure(decks, moves)
    assert expected.ci_low < expected.gap < expected.ci_high
    for given in (
        padded(moves, -1).astype(np.int8),
        np.asfortranarray(padded(moves, 20).astype(np.uint8)),
        padded(moves, -1).astype(np.float32),
        OnDevice(padded(moves, -1)),
        tuple(map(OnDevice, moves)),
    ):
        assert measure(np.array(decks), given) == expected
    run_on = measure(decks, [[*row, 5, 0] for row in moves])
    assert run_on.numbers() == expected.numbers() | {"n_dropped_moves": 24}
    assert not list(Path().iterdir())


def test_rollouts_cut_at_a_fixed_turn_give_the_gap_of_all_their_plays_and_no_score():
    games = [naive.random_game(seed, slips=0.03) for seed in range(40)]
    decks, moves = arrays(games)
    whole, cut = measure(decks, moves), measure(decks, [row[:48] for row in moves])
    early = whole.plays.to_pandas().query("turn < 48")
    gaps = early["p_loss"] - early["is_loss"]
    assert (cut.n_plays, cut.gap) == (len(early), pytest.approx(gaps.mean()))
    struck_out = [game for game, row in enumerate(moves) if len(row) <= 48]
    assert 0 < len(struck_out) == 40 - cut.n_unfinished
    assert gaps[early["game"].isin(struck_out)].mean() < cut.ci_low < whole.gap < cut.ci_high
    assert (cut.score, cut.score_lenient) == (None, None)
    assert cut.score_bound_low < whole.score < cut.score_bound_high
    assert whole.score_bound_low == whole.score == whole.score_bound_high
    assert f"covers {cut.n_unfinished} games cut short" in repr(cut)
    assert "cut short" not in repr(whole)
    # One game in forty is too few to withhold the score, which is that of the others.
    one_cut, others = measure(decks, [moves[0][:3], *moves[1:]]), measure(decks[1:], moves[1:])
    assert (one_cut.score, one_cut.score_lenient) == (others.score, others.score_lenient)


def test_too_few_games_give_none_and_not_a_number(two_players):
    decks, moves = two_players
    few, unplayed = measure(decks[:2], moves[:2]), measure(decks, [[]] * 12)
    assert few.gap == pytest.approx(few.mean_p - few.loss_rate)
    assert (few.ci_low, unplayed.gap, unplayed.n_unfinished) == (None, None, 12)


@pytest.mark.parametrize(
    ("turn", "number", "message"),
    [
        (0, 2, "game 7, turn 0: move 2 is illegal: seat 0 discards with all 8 tokens"),
        (3, 21, "game 7, turn 3: 21 is not a move in a game of 2 players"),
        (3, 20, "game 7, turn 3: 20 is padding, but moves follow it"),
        (3, 5.5, r"moves\[7\]\[3\] is 5.5, not a whole number"),
        (3, np.nan, r"moves\[7\]\[3\] is nan"),
    ],
)
def test_a_bad_move_is_named(two_players, turn, number, message):
    moves = padded(two_players[1], -1).astype(float)
    moves[7, turn] = number
    with pytest.raises(cgap.CgapError, match=message):
        measure(two_players[0], moves)


def test_a_wrong_shape_is_named(two_players):
    decks, moves = two_players
    for given, message in (
        (padded(moves, -1).T, r"12 decks, but moves has the shape \(100, 12\)"),
        (np.zeros((12, 80, 2)), r"its shape is \(12, 80, 2\)"),
        (moves[0], "a row of numbers for each game"),
        (None, "moves must have a row"),
        ([], "moves must have a row"),
    ):
        with pytest.raises(cgap.CgapError, match=message):
            measure(decks, given)


def test_exported_observations_are_the_twins_and_name_nobody(capsys):
    kept = [naive.random_game(n, NAMES[:n], {"startingPlayer": n % 2}) for n in TABLE_SIZES]
    kept.append(naive.random_game(9, NAMES[:2]))
    kept[-1]["actions"] = [{"type": naive.DISCARD, "target": 3, "value": 0}]
    others = [
        naive.random_game(6, NAMES),
        *(
            naive.random_game(7, options=options)
            for options in ({"variant": "3 Suits"}, {"oneLessCard": True}, {"cardCycle": True})
        ),
        naive.random_game(8, options={"selfClues": True}),
    ]
    others[-1]["actions"] = [
        {"type": naive.RANK, "target": 0, "value": others[-1]["deck"][0]["rank"]}
    ]
    load([*others[:2], *kept, *others[2:]], "study", players="human")
    load([naive.random_game(1)], "unwanted")
    n_moves = export_observations("moves.parquet", ["study"])
    table = pq.read_table("moves.parquet")
    assert n_moves == len(table) == sum(len(game["actions"]) for game in kept)
    written = {(row["game_id"], row["turn"]): row for row in table.to_pylist()}
    seats = "select source_id, seat, public_id, alias from seats join games using (game_id)"
    stored = {(source_id, seat): rest for source_id, seat, *rest in tuples(seats)}
    for game in kept:
        for twin, number in turns(game):
            row = written[stored[str(game["id"]), twin.seat][0], twin.turn]
            assert (row["observation"], row["legal"]) == (twin.vector(twin.seat), twin.legal_mask())
            assert (row["turn"], row["seat"], row["move"]) == (twin.turn, twin.seat, number)
            assert [row["game_id"], row["player"]] == stored[str(game["id"]), twin.seat]
            assert (row["is_legal"], row["is_counted"]) == (game is not kept[-1], True)
    assert "Onymous" not in str(table.drop_columns(["observation", "legal"]).to_pydict())
    said = capsys.readouterr().err
    for reason in (
        "6 players",
        "another variant",
        "another hand",
        "cardCycle",
        "a move that has no",
    ):
        assert f"left out 1 game with {reason}" in said
    assert "`is_legal` is false" in said


def test_an_export_with_no_standard_game_says_why_and_writes_nothing():
    load([naive.random_game(0, options={"variant": "3 Suits"})])
    with pytest.raises(cgap.CgapError, match=r"no move .* 1 game with another variant"):
        export_observations("moves.parquet")
    with pytest.raises(cgap.CgapError, match=r"must end in \.parquet"):
        export_observations("moves.csv")
    assert not list(Path().glob("*moves*"))


def manual(language):
    text = (ROOT / "docs/reference/training.md").read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


@pytest.mark.slow
def test_the_manuals_policy_learns_a_gap():
    exec(manual("python"), names := {})
    assert all(row["ci_low"] > 0.05 for row in names["rows"] if row["step"] == 640)
    assert Path("training.png").stat().st_size


def test_the_manuals_recipe_measures_games_that_jaxmarl_dealt_and_played():
    pytest.importorskip("jaxmarl", reason="needs jaxmarl")
    import jax
    from jaxmarl.environments.hanabi.hanabi import HanabiEnv

    exec(manual("jax"), names := {"jax": jax})
    hanabi = HanabiEnv(3)

    def rollout(key):
        def step(state, key):
            legal = jax.numpy.stack(list(hanabi.get_legal_moves(state).values()))
            move = jax.random.categorical(key, jax.numpy.log(state.cur_player_idx @ legal))
            return hanabi.step(key, state, dict.fromkeys(hanabi.agents, move))[1], move

        _, state = hanabi.reset(key)
        return state, jax.lax.scan(step, state, jax.random.split(key, 90))[1]

    states, moves = jax.jit(jax.vmap(rollout))(jax.random.split(jax.random.key(0), 200))
    result = measure(names["decks_of"](states), moves, 3)
    assert (result.n_games, result.n_unfinished) == (200, 0)
    # Random players have no conventions.
    assert abs(result.gap) < result.ci_high - result.ci_low
