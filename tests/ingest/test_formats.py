"""Every other format, and the round trip through `cgap export`."""

import json
import random
import re
from pathlib import Path

import pyspiel
import pytest
import writers
from fuzzing import seed_files
from helpers import load, plays_of, rows, tuples, value
from naive import Table, random_game

import cgap
from cgap.ingest.containers.unpacking import Unpacker
from cgap.ingest.planning import plan
from tests.hanabi.test_replay import varied_game


@pytest.mark.slow
def test_one_game_gives_the_same_plays_in_every_format():
    for seed, slips in ((1, 0.0), (2, 0.3)):
        game = random_game(seed, slips=slips)
        load([game], f"clean {seed}")
        for write in writers.GAME_FORMATS:
            name = f"{write.__name__} {seed}"
            summary = cgap.ingest_logs(writers.save(write(game), Path(name)), name)
            assert (summary.loaded, summary.rejects) == (1, []), name
            assert plays_of(name) == plays_of(f"clean {seed}"), name
    assert value("select count(distinct (end_reason, score, n_turns)) from games") == 2


def open_spiel_game(seed, parameters):
    rng, game = random.Random(seed), pyspiel.load_game("hanabi", parameters)
    state, lives = game.new_initial_state(), []
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            continue
        moves = state.legal_actions()
        plays = [move for move in moves if "Play" in state.action_to_string(move)]
        good = [move for move in plays if state.child(move).returns()[0] > state.returns()[0]]
        move = rng.choice(plays if rng.random() < 0.04 else good or sorted(set(moves) - set(plays)))
        lives += [int(str(state).split()[2])] * (move in plays)
        state.apply_action(move)
    return pyspiel.serialize_game_and_state(game, state), int(state.returns()[0]), lives


def test_games_of_the_real_open_spiel_replay_to_its_scores_and_lives():
    settings = [{"players": n} for n in (2, 3, 4, 5)] + [{"colors": 4, "hand_size": 3}, {}]
    games = [open_spiel_game(seed, settings[seed % 6]) for seed in range(30)]
    Path("games.txt").write_text("".join(text for text, _, _ in games))
    assert cgap.ingest_logs("games.txt", "spiel").loaded == 30
    stored = rows(
        "select source_id, score, end_reason, list(lives order by turn) as lives "
        "from games join plays using (game_id) group by all"
    )
    assert {row["source_id"]: (row["score"], row["lives"]) for row in stored} == {
        f"games#{n}": (score, lives) for n, (_, score, lives) in enumerate(games)
    }
    assert {row["end_reason"] for row in stored} >= {"natural", "strikeout"}
    assert "truncated" not in {row["end_reason"] for row in stored}


def test_other_rules_of_open_spiel_are_rejected_by_name():
    Path("game.txt").write_text(open_spiel_game(0, {"max_life_tokens": 1})[0])
    assert "max_life_tokens=1" in cgap.ingest_logs("game.txt", "spiel").rejects[0].reason


def test_hle_histories_may_follow_one_another_and_end_on_a_surplus_deal():
    games = [random_game(seed, slips=0.4) for seed in range(3)]
    texts = [writers.hle(game)["game.log"] for game in games]
    undrawn = writers.card_name(Table(games[0]).deck[-1])
    Path("hle.log").write_text(
        texts[0].replace("]", f", <(Deal {undrawn})>]") + texts[1] + texts[2]
    )
    load(games, "clean")
    assert cgap.ingest_logs("hle.log", "hle").rejects == []
    assert plays_of("hle") == plays_of("clean")


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
def test_exported_games_ingest_back_to_the_same_plays(suffix):
    load([varied_game(seed) for seed in range(20)], "first", players="human")
    Path("game.txt").write_text(open_spiel_game(0, {"hand_size": 2})[0])
    cgap.ingest_logs("game.txt", "first")
    assert cgap.export("games", f"out.{suffix}", datasets=["first"], source_ids=True) == 21
    assert cgap.ingest_logs(f"out.{suffix}", "second").loaded == 21
    assert plays_of("second") == plays_of("first")
    assert (
        value("select count(distinct (source_id, end_reason, score, variant, options)) from games")
        == 21
    )


def test_published_records_keep_their_posteriors_and_only_the_papers_corpus():
    games = [random_game(seed, ("Ann", "Bob" if seed % 4 else "Screened")) for seed in range(60)]
    load(games, "raw", players="human")
    folder = writers.save(writers.published(rows(writers.PUBLISHED_PLAYS)), Path("published"))
    assert cgap.ingest_logs(folder, "records").loaded == 60
    assert cgap.ingest_logs(folder, "records").already_present == 60
    compared = "select turn, seat, n_hints, round(p_loss, 6), p_loss_per_card, is_loss from plays"
    assert tuples(f"{compared} where dataset = 'records' order by all") == tuples(
        f"{compared} where dataset = 'raw' and player != 'Screened' order by all"
    )
    flags = (
        "select distinct setting, is_replayed, unseen, hand, cue "
        "from plays where dataset = 'records'"
    )
    assert tuples(flags) == [("human-human", False, None, None, None)]
    assert value("select count(*) from hints where dataset = 'records'") == 0
    with pytest.raises(cgap.CgapError, match="published record"):
        cgap.explain(1, 0, dataset="records")


def test_the_sample_of_published_records_loads(corpora):
    assert cgap.ingest_logs(corpora / "samples/published-records", "records").loaded == 1
    assert tuples("select turn, seat, round(p_loss, 4) from plays order by turn")[:2] == [
        (3, 1, 0),
        (7, 1, 0.6667),
    ]


def test_the_sites_sample_games_load_but_for_the_known_four(corpora):
    samples = corpora / "samples/hanab-live"
    templates = json.loads((samples / "no-variant-templates.json").read_text())
    games = [
        g | {"id": n, "players": list("ABCDEF"[: g["playerCount"]])}
        for n, g in enumerate(templates)
    ]
    summary = load(games)
    assert sorted(int(reject.source_id) for reject in summary.rejects) == [38, 80, 84, 86]
    assert value("select count(*) from plays where is_deck_play") == 2
    summary = cgap.ingest_logs(samples / "exports", "exports")
    assert (summary.loaded, summary.rejects) == (6, [])
    assert cgap.check() == []


@pytest.mark.parametrize(
    ("files", "pattern", "spelling"),
    [
        ("hanab_live", rb": (\d+)", rb': "\1"'),
        ("hanabidata", rb"\n", b"\r"),
        ("openspiel", rb"\n", b"\r"),
        ("hle", rb" ", "\N{NO-BREAK SPACE}".encode()),
        ("published", rb"(?<![^,\n])(\d+)(?=,)", rb"\1.0"),
    ],
)
def test_a_log_saved_another_way_reads_the_same(files, pattern, spelling):
    def read(files):
        (job,) = plan(Unpacker(Path()).files([writers.save(files, Path("logs"))])).jobs()
        return list(job.items())

    clean = seed_files()[files]
    assert read({name: re.sub(pattern, spelling, text) for name, text in clean.items()}) == read(
        clean
    )
