"""Kaggle's episodes, AH2AC2 as JSON, and logs with comments or fences around them."""

import json
import random
import re
from pathlib import Path

import pytest
import safetensors.numpy
import writers
from fuzzing import seed_files
from helpers import ROOT, plays_of, tuples
from naive import random_game

import cgap
from cgap.derive.items import Rejected
from cgap.ingest.containers.unpacking import Unpacker
from cgap.ingest.formats import json_records
from cgap.ingest.planning import plan

EXPORTS = ROOT / "tests/data/exports"
EPISODE = json.loads((EXPORTS / "kaggle_episode.json").read_text())
STATE = (EXPORTS / "kaggle_state.txt").read_text()


def read(content, name="log.json"):
    files = content if isinstance(content, dict) else {name: content}
    work = plan(Unpacker(Path()).files([writers.save(files, Path("logs"))]))
    assert not work.strays
    return [item for job in work.jobs() for item in job.items()]


def test_kaggles_state_and_episode_give_the_plays_of_their_twin():
    for name in ("twin_openspiel.txt", "kaggle_state.txt", "kaggle_episode.json"):
        summary = cgap.ingest_logs(EXPORTS / name, name)
        assert (summary.loaded, summary.rejects) == (1, [])
        assert plays_of(name) == plays_of("twin_openspiel.txt") != []


@pytest.mark.parametrize(
    "names", [{"TeamNames": ["big", "small"]}, {"Agents": [{"Name": "big"}, {"Name": "small"}]}]
)
def test_an_episode_is_its_last_state_under_its_agents_names(names):
    early = re.sub(r",0:15,1:0.*\n.*", "\nmove_number=10", STATE)
    steps = [[{"observation": {}}], [{"observation": {"serializedGameAndState": early}}]]
    episodes = [
        EPISODE | {"steps": steps + EPISODE["steps"], "info": names | {"EpisodeId": n}}
        for n in (7, 8)
    ]
    Path("episodes.json").write_text(json.dumps(episodes, sort_keys=True))
    assert cgap.ingest_logs("episodes.json", "kaggle").loaded == 2
    assert tuples("select source_id, setting, n_turns from games order by 1") == [
        (n, "ai-ai", len(re.findall(r",[01]:", STATE))) for n in "78"
    ]
    assert tuples("select distinct seat, player from plays order by 1") == [
        (0, "big"),
        (1, "small"),
    ]


def test_an_arena_episode_is_two_games_with_the_deck_of_its_seed():
    def step(seat, number):
        return [{"info": {"actionApplied": number} if n == seat else {}} for n in range(4)]

    info = {"openSpielGameStringResolved": "hanabi_arena(seed=7)", "TeamNames": list("aabc")}
    steps = [step(0, 5), step(2, 6), step(1, 7), step(3, None)]
    one, other = read(json.dumps(EPISODE | {"info": info, "steps": steps}))
    deck = [5 * suit + rank for suit in range(5) for rank in (0, 0, 0, 1, 1, 2, 2, 3, 3, 4)]
    random.Random(7).shuffle(deck)
    assert one.deck == other.deck == bytes(deck)
    assert (one.source_id, one.players, list(one.moves[1::3])) == ("e1:A", ["a", "a"], [0, 2])
    assert (other.source_id, other.players, list(other.moves[1::3])) == ("e1:B", ["b", "c"], [1])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (STATE[:400], "cut off"),
        (STATE.replace("0:15,1:0,", "0:15,"), "113 actions, but move_number is 114"),
        (STATE.replace("0:15,1:0,", "0:15,0:0,"), "0:0 is out of turn"),
        (STATE.replace("max_life_tokens=3", "max_life_tokens=1"), "max_life_tokens=1"),
        (json.dumps(EPISODE)[:-9], "cut off, or not a Kaggle episode"),
        (json.dumps(EPISODE | {"steps": []}), "no step has"),
        (json.dumps(EPISODE | {"info": {"TeamNames": ["a"]}}), "1 agents for 2 seats"),
    ],
    ids=range(7),
)
def test_a_damaged_kaggle_log_is_one_reject(content, words):
    (reject,) = read(content)
    assert words in reject.reason


def test_ah2ac2_saved_as_json_gives_the_same_game():
    files = writers.ah2ac2(random_game(1))
    (game,) = read(files)
    Path("logs/g.safetensors").unlink()
    game.file = str(Path("logs/log.json").resolve())
    tensors = {k: v.tolist() for k, v in safetensors.numpy.load(files["g.safetensors"]).items()}
    record = {name: values[0] for name, values in tensors.items()}
    singular = {k if "actions" in k else k.removesuffix("s"): value for k, value in record.items()}
    for saved in (tensors, record, [singular]):
        assert read(json.dumps(saved, indent=1, sort_keys=True)) == [game]
    for damage in ({"scores": None}, {"scores": [1, 2]}, {"actions": [[[1, 2], [3]]]}):
        (reject,) = read(json.dumps(tensors | damage))
        assert "AH2AC2" in reject.reason


WRAPPINGS = [
    (b"```json\n", b"\n```\n"),
    (b"# Run 3, seed 12 {final}\n\n~~~\n", b"\n~~~\n# It's over [1, 2]"),
    (b'// "pilot\r\n' + b"// more\r\n" * 150, b"\r\n// 3, 4\r\n"),
    (b"/* Exported\n   today */\n", b"\n<!-- end -->\n"),
]


@pytest.mark.parametrize("form", sorted(seed_files().keys() - {"archive", "ah2ac2", "table"}))
def test_fences_and_comments_around_a_log_change_nothing(form):
    def games(files):
        items = read(files)
        assert items and not any(isinstance(item, Rejected) for item in items)
        for item in items if form.startswith("link") else ():
            item.source_id = ""  # It is the line's number.
        return items

    clean = seed_files()[form]
    for before, after in WRAPPINGS:
        assert games({name: before + text + after for name, text in clean.items()}) == games(clean)


@pytest.mark.parametrize("indent", [None, 1], ids=["lines", "objects"])
def test_comments_between_games_are_no_games_but_a_damaged_game_is_one(indent, monkeypatch):
    texts = [json.dumps(random_game(seed), indent=indent) for seed in range(5)]
    texts[3] = texts[3].replace('"deck"', '/* shuffled */ "deck"')
    content = "".join(f"## Game {n}\n```json\n{text}\n```\n" for n, text in enumerate(texts))
    for size in (len(content), len(content) // 2):
        monkeypatch.setattr(json_records, "PIECE_BYTES", size)
        items = read(content)
        assert [isinstance(item, Rejected) for item in items] == [False, False, False, True, False]
        assert "comments" in items[3].reason


def test_a_list_that_is_cut_off_is_still_noticed_inside_a_fence():
    game, reject = read(f"```\n[{json.dumps(random_game(1))},\n```\n# see [1]\n")
    assert game.moves and "never closed" in reject.reason
