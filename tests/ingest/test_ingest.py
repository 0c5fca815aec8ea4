"""hanab.live JSON as it really comes: containers, damage, labels and limits."""

import bz2
import codecs
import gzip
import io
import json
import random
import re
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import load, plays_of, rows, run, tuples, value, write_lines
from naive import DISCARD, PLAY, RANK, Table, random_game
from writers import steps

import cgap
from cgap.ingest.containers import unpacking
from cgap.ingest.formats import json_records
from cgap.ingest.formats.json_spans import next_span

GAMES = [random_game(seed) for seed in range(6)]
LINES = "".join(json.dumps(game) + "\n" for game in GAMES).encode()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, member in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(member)
            archive.addfile(info, io.BytesIO(member))
    return content.getvalue()


def ingest(content, dataset="test", name="upload", **options):
    Path(name).write_bytes(content)
    return cgap.ingest_logs(name, dataset, **options)


@pytest.mark.slow
def test_the_container_changes_nothing():
    singles = {f"logs/{n}.json": json.dumps(game).encode() for n, game in enumerate(GAMES)}
    strays = {
        "README.md": b"# Logs",
        "package.json": b'{"a": 1}',
        "__MACOSX/._0.json": b"\0\5",
        "a.csv": b"1,2\n",
    }
    pretty = json.dumps(GAMES, indent=2)
    containers = {
        "list": json.dumps(GAMES).encode(),
        "pretty, CRLF, mark": codecs.BOM_UTF8 + pretty.replace("\n", "\r\n").encode(),
        "pretty objects": "\n".join(json.dumps(game, indent=1) for game in GAMES).encode(),
        "one line of objects": LINES.replace(b"\n", b""),
        "blank lines": b"\r\n" + LINES.replace(b"\n", b"\r\n\r\n"),
        "UTF-16": LINES.decode().encode("utf-16"),
        "gzip": gzip.compress(LINES),
        "bzip2": bz2.compress(LINES),
        "zip": zipped(singles | strays),
        "tar in zip": zipped({"inner.tgz": tarred(singles)}),
    }
    ingest(LINES, "clean")
    for name, content in containers.items():
        summary = ingest(content, name)
        assert (summary.loaded, summary.rejects) == (len(GAMES), []), name
        assert plays_of(name) == plays_of("clean")


@pytest.mark.parametrize(
    "content", [LINES, json.dumps(GAMES, indent=1).encode()], ids=["lines", "list"]
)
def test_a_file_read_in_pieces_gives_each_game_once_under_its_place(content, monkeypatch):
    monkeypatch.setattr(json_records, "PIECE_BYTES", len(content) // 3)
    assert ingest(content.replace(b'"id"', b'"no"')).loaded == len(GAMES)
    places = [f"upload:{n + 1}" if content is LINES else f"upload#{n}" for n in range(len(GAMES))]
    assert [place for (place,) in tuples("select source_id from games order by 1")] == places


def test_files_in_no_known_format_are_counted():
    assert "skipped 1 file in no known format" in (said := str(ingest(zipped({"a.md": b"Logs"}))))
    assert "..." not in said
    assert re.search(r"2 files .*a\.md, \.\.\.", str(ingest(zipped({"a.md": b"A", "b.md": b"B"}))))


def test_spans_are_those_that_a_parser_finds():
    rng = random.Random(0)

    def record(depth):
        text = "".join(rng.choices('{}[]"\\, é\n', k=5))
        return {text: [record(depth - 1) for _ in range(rng.randrange(3))] if depth else text}

    records = [record(rng.randrange(4)) for _ in range(200)]
    text, end = json.dumps(records, indent=1, ensure_ascii=False).encode(), 0
    for expected in records:
        start, end = next_span(np.frombuffer(text, np.uint8), end)
        assert json.loads(text[start:end]) == expected


def test_a_game_is_stored_once_a_dataset_and_ids_alone_do_not_collide():
    assert str(load(GAMES + GAMES[:1])) == "test: 6 loaded, 1 already present, 0 rejected"
    same_ids = [random_game(seed + 100) | {"id": seed} for seed in range(6)]
    same_game_other_id = GAMES[0] | {"id": 99}
    summary = load([*GAMES, *same_ids, same_game_other_id])
    assert (summary.loaded, summary.already_present) == (7, 6)
    load(GAMES, "other")
    assert tuples("select count(*), count(distinct game_id) from games") == [(19, 19)]
    assert value("select count(*) from plays join games using (game_id)") == value(
        "select count(*) from plays"
    )


def damaged_games():
    """Each with the turn and the words that its reject must have."""
    base = GAMES[0]
    actions = base["actions"]
    spend = next(t for t, action in enumerate(actions) if action["type"] <= DISCARD and t > 3)
    absent = next(
        r for r in range(1, 6) if not Table(base).touched({"type": RANK, "target": 1, "value": r})
    )
    as_slots = [a | {"target": n % 5} if a["type"] <= DISCARD else a for a, n, _ in steps(base)]

    def first(action):
        return {"actions": [action, *actions[1:]]}

    return [
        ({"actions": as_slots}, "hand slots"),
        ({"actions": actions[: spend + 1] + actions[spend:]}, f"turn {spend + 1}: .*doubled"),
        ({"actions": actions[:spend] + actions[spend + 1 :]}, f"turn {spend}: .*missing"),
        (first({"type": RANK, "target": 1, "value": absent}), "turn 0: .*--allow-empty-hints"),
        (first({"type": RANK, "target": 1, "value": 9}), "turn 0: .*rank 9"),
        (first({"type": RANK, "target": 5, "value": 1}), "turn 0: .*not at the table"),
        (first({"type": RANK, "target": 1}), "turn 0: .*no value"),
        (first({"type": PLAY, "target": -1}), "turn 0: .*impossible"),
        (first({"type": PLAY, "target": "x"}), "turn 0: .*Expected"),
        (first({"type": 7, "target": 0}), "turn 0: unknown action type 7"),
        (first({"type": 4, "target": 0, "value": 4}), "turn 0: actions follow"),
        ({"deck": base["deck"][:-1]}, "impossible deck: it has 49 cards"),
        ({"deck": [base["deck"][0]] * 50}, "impossible deck: it has 50 of suit"),
        ({"deck": [{"suitIndex": 0, "rank": 2.5}]}, "impossible deck"),
        ({"actions": []}, "empty"),
        ({"actions": actions * 30}, "limit of 1,000 moves"),
        ({"players": ["Ann"]}, "1 players"),
        ({"score": 24}, "recorded score is 24"),
        ({"options": {"variant": "Duck (5 Suits)"}}, r"Duck \(5 Suits\)"),
        ({"options": {"variant": "Rainbow (6 Suits)"}}, "impossible deck"),
        ({"options": {"detrimentalCharacters": True}}, "detrimentalCharacters"),
        ({"options": {"bottomless": True}}, "bottomless"),
        ({"options": {"startingPlayer": 2}}, "starting seat 2"),
    ]


def test_a_bad_game_is_named_with_its_cause_and_its_neighbours_load():
    damaged = damaged_games()
    bad = [GAMES[0] | change | {"id": f"bad{n}"} for n, (change, _) in enumerate(damaged)]
    summary = cgap.ingest_logs(write_lines([GAMES[1], *bad, GAMES[2]]), "test")
    assert (summary.loaded, summary.rejected) == (2, len(damaged))
    assert "may be biased" in str(summary)
    by_id = {reject.source_id: reject for reject in summary.rejects}
    for n, (_, words) in enumerate(damaged):
        assert re.search(f"games.jsonl, game bad{n}.*{words}", str(by_id[f"bad{n}"])), by_id[
            f"bad{n}"
        ]
    assert value("select count(*) from rejects where file like '%games.jsonl'") == len(damaged)


def test_a_reject_goes_away_once_its_game_loads():
    game = random_game(1, options={"emptyClues": True}) | {"options": {}}
    for _ in range(2):
        load([game])
        assert value("select count(*) from rejects") == 1
    assert load([game], allow_empty_hints=True).loaded == 1
    assert load([game]).already_present == 1
    assert value("select count(*) from rejects") == 0


@pytest.mark.parametrize(
    ("content", "n_loaded", "words"),
    [
        (LINES[:-500], 5, "cut off"),
        (LINES[:300] + LINES[LINES.index(b"\n") :], 5, "cut off"),
        (json.dumps(GAMES).encode()[:-500], 5, "cut off"),
        (json.dumps(GAMES).encode()[:-1], 6, "never closed"),
        (json.dumps([GAMES[0], None, GAMES[1]]).encode(), 2, "got `null`"),
        (gzip.compress(LINES)[:-8], 6, "cut off"),
        (zipped({"a.json": LINES})[:-30], 0, "damaged"),
        (b"", 0, "empty"),
        (b"[]", 0, "empty"),
        (b"Error: no such game", 0, "format is none of"),
        (b'{"deck": [], "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", 0, "nested"),
        (b'{"deck": [], "x": "' + b"x" * (5 << 20) + b'"}', 0, "limit of 4 MB"),
        (
            gzip.compress(gzip.compress(gzip.compress(gzip.compress(gzip.compress(LINES))))),
            0,
            "nested",
        ),
    ],
    ids=range(13),
)
def test_a_damaged_file_says_why_and_gives_what_it_can(content, n_loaded, words):
    summary = ingest(content)
    assert (summary.loaded, summary.rejected) == (n_loaded, 1)
    assert words in summary.rejects[0].reason


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a": content})])
def test_an_archive_that_unpacks_past_the_limit_is_refused(pack, monkeypatch):
    monkeypatch.setattr(unpacking, "FREE_EXPANSION", 1 << 20)
    assert "past the limit" in ingest(pack(b" " * (8 << 20))).rejects[0].reason


def test_an_archive_cannot_choose_where_it_is_written(tmp_path):
    game = json.dumps(GAMES[0]).encode()
    assert (
        ingest(tarred({"../../escaped.json": game, str(tmp_path / "absolute.json"): game})).loaded
        == 1
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["store", "upload"]
    assert not (tmp_path.parent / "escaped.json").exists()


def test_the_setting_is_told_never_guessed():
    load(GAMES, "untold")
    load(GAMES, "people", players="human")
    load(GAMES, "agents", players="agent")
    load(GAMES, "mixed", agents="bob", humans="Ann")
    load(GAMES, "renamed", players="agent", seats=["x", "y"])
    assert tuples(
        "select distinct dataset, setting, actor, partner from plays where seat = 0 order by 1"
    ) == [
        ("agents", "ai-ai", "Ann", "Bob"),
        ("mixed", "human-ai", "human", "bob"),
        ("people", "human-human", "human", "human"),
        ("renamed", "ai-ai", "x", "y"),
        ("untold", "unlabelled", "unlabelled", "unlabelled"),
    ]


def test_a_misspelt_agent_stores_nothing():
    with pytest.raises(cgap.CgapError, match="no seat is named 'Bbo'"):
        load(GAMES, agents=["Bbo"])
    assert cgap.datasets() == []
    load(GAMES, agents=["Bob"])
    with pytest.raises(cgap.CgapError, match="no seat is named 'Bob'"):
        load([random_game(9, ("Ann", "Bob2"))], agents=["Bob"])


def test_variants_and_player_counts_are_never_pooled():
    load([GAMES[0], random_game(1, "ABC"), random_game(2, options={"variant": "3 Suits"})])
    assert len(rows("from gap_by_setting")) == len(cgap.gap(["setting"])) == 3
    assert len(cgap.gap(["setting"], pool=True)) == 1


@pytest.mark.slow
def test_the_exit_status_says_whether_anything_could_be_done():
    bad = GAMES[0] | {"deck": []}
    result = run("ingest", write_lines([GAMES[1], bad]), "--dataset", "d")
    assert result.stdout.endswith("d: 1 loaded, 0 already present, 1 rejected\n")
    run("ingest", write_lines([bad], "bad.jsonl"), "--dataset", "d", status=1)
    assert "nowhere" in run("ingest", "nowhere", "--dataset", "d", status=1).stderr
    run("ingest", "bad.jsonl", status=2)


def test_whole_numbers_may_be_written_with_a_point():
    ingest(LINES, "clean")
    assert ingest(re.sub(rb": (\d+)", rb": \1.0", LINES)).loaded == len(GAMES)
    assert plays_of("test") == plays_of("clean")


def test_the_reject_of_a_damaged_archive_goes_away_once_it_is_mended():
    ingest(zipped({"a.json": LINES})[:-30])
    ingest(zipped({"a.json": LINES, "b.json": b""}))
    assert value("select file from rejects").endswith("upload/b.json")
    ingest(zipped({"a.json": LINES}))
    assert value("select count(*) from rejects") == 0


def test_names_that_look_alike_are_one_name():
    spellings = ["Zoë Ann", " Zoë Ann ", "Zoë\N{NO-BREAK SPACE}Ann", "Zoe\u0308 Ann"]
    load(
        [GAMES[0] | {"id": n, "players": [name, "bot "]} for n, name in enumerate(spellings)],
        agents=["bot"],
    )
    assert tuples("select player, actor, count(*) from seats group by all order by 1") == [
        ("Zoë Ann", "human", 4),
        ("bot", "bot", 4),
    ]
