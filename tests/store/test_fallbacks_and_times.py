"""What a game notes beside its moves: which were fallbacks, and how long each took."""

import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers import decoded, load, tuples, value
from naive import random_game

import cgap
from cgap.agents import Fallback, Play
from cgap.agents.clones.decisions import Moves, RecordedSeat
from cgap.analysis.conventions.sample import cards_of
from cgap.derive.batch import Batch, to_games, to_table
from cgap.hanabi.conventions.cards import AFTER_HINT, BEFORE_MOVE
from cgap.store.lake import GAMES, Lake

MARKED = """
select turn from (select turn, is_fallback from hints union all select turn, is_fallback from discards)
where is_fallback order by turn
"""  # noqa: E501
TIMES = """
select move_seconds from (
    select turn, move_seconds from plays union all select turn, move_seconds from hints
    union all select turn, move_seconds from discards
) order by turn
"""


def stumbles(obs):
    move = obs.rng.choice([move for move in obs.legal_moves if not isinstance(move, Play)])
    return Fallback(move) if obs.turn % 3 == 0 else move


def stored(store="store"):
    lake = Lake(Path(store))
    shards = [shard for shard in lake.manifest().shards if shard.kind == GAMES]
    return [game for shard in shards for game in to_games(lake.read(shard))]


def timed(seed=3):
    game = random_game(seed)
    return game | {"moveSeconds": [None, *(n + 0.4375 for n in range(1, len(game["actions"])))]}


def test_fallbacks_are_marked_and_no_analysis_counts_them():
    summary = cgap.simulate([stumbles, stumbles], games=1, dataset="d")
    (game,) = stored()
    n_turns = value("select n_turns from games")
    turns = [*range(0, n_turns, 3)]
    assert game.fallback_turns == [turn for (turn,) in tuples(MARKED)] == turns
    assert f"{len(turns) / n_turns:.0%} of the moves of stumbles" in str(summary)
    counted = "select turn from counted_hints union all select turn from counted_discards"
    own = [turn for turn in range(n_turns) if turn % 3]
    assert sorted(turn for (turn,) in tuples(counted)) == own
    assert sorted(turn for (turn,) in tuples("select turn from replayed_moves")) == own
    unanswered = tuples("select distinct turn % 3 from hints where next_action is null")
    assert (2,) in unanswered
    assert value("select count(next_action) from hints where turn % 3 = 2") == 0
    assert len(Moves.of([RecordedSeat(game, 0), RecordedSeat(game, 1)]).numbers) == len(own)
    batch = Batch(to_table([game], [0]))
    assert set(cards_of(batch, np.array([3]), BEFORE_MOVE)["turn"]) == set(own)
    hinted = {turn for (turn,) in tuples("select turn from counted_hints")}
    assert set(cards_of(batch, np.array([3]), AFTER_HINT)["turn"]) == hinted
    cgap.export("observations", "seen.parquet")
    assert pq.read_table("seen.parquet")["is_counted"].to_pylist() == [
        turn % 3 > 0 for turn in range(n_turns)
    ]


def test_exports_and_packages_keep_the_turns_of_fallbacks():
    cgap.simulate([stumbles, stumbles], games=1, dataset="d")
    cgap.export("games", "games.jsonl")
    cgap.ingest_logs("games.jsonl", "d", store="second")
    cgap.export("store", "package")
    for store in ("second", "package"):
        assert tuples(MARKED, store) == tuples(MARKED) != []
        assert stored(store)[0].fallbacks == stored()[0].fallbacks


def test_a_game_with_only_counts_keeps_them_and_all_its_moves():
    summary = load([random_game(3) | {"fallbackCounts": [2, 0]}])
    assert "they still count" in str(summary)
    assert value("select count(*) from counted_hints") == value("select count(*) from hints")
    cgap.export("games", "games.jsonl")
    assert json.loads(Path("games.jsonl").read_text())["fallbackCounts"] == [2, 0]


def test_times_reach_the_moves_and_change_no_id():
    load([random_game(4), timed(), random_game(5)])
    load([random_game(3)], store="plain")
    game_id = value("select game_id from games", "plain")
    query = TIMES.replace("turn, move", "game_id, turn, move").replace(
        "order by", f"where game_id = {game_id} order by"
    )
    assert [seconds for (seconds,) in tuples(query)] == timed()["moveSeconds"]
    assert value(f"select count(move_seconds) from hints where game_id != {game_id}") == 0
    (shard,) = Path("plain").glob("lake/games-*")
    assert not {"move_seconds", "fallback_turns"} & set(pq.read_schema(shard).names)


@pytest.mark.parametrize(
    ("name", "out"), [("games", "out.jsonl"), ("hints", "out.csv"), ("store", "out")]
)
@pytest.mark.slow
def test_times_leave_only_if_they_are_named(name, out):
    load([timed()], players="human")
    load([random_game(4)], players="human")
    cgap.export(name, f"safe-{out}")
    cgap.export(name, out, columns=["move_seconds"])
    assert not any(".4375" in text for text in decoded(Path(f"safe-{out}")).values())
    assert any(".4375" in text for text in decoded(Path(out)).values())


@pytest.mark.parametrize(
    ("notes", "reason"),
    [
        ({"moveSeconds": [1.0]}, "it has 1 times for its"),
        ({"moveSeconds": [-1.0] * len(random_game(3)["actions"])}, "turn 0 cannot have taken"),
        ({"fallbackTurns": [999]}, "turn 999 is marked as a fallback"),
        ({"fallbackCounts": [1]}, "the fallbacks of 1 seats"),
    ],
)
def test_notes_that_do_not_fit_the_moves_are_refused(notes, reason):
    (reject,) = load([random_game(3) | notes]).rejects
    assert reason in reject.reason
