"""The fast path may decline a game, but never reads one differently from the strict parser."""

import json
import random
import re
from itertools import accumulate

from fuzzing import mutate
from naive import random_game
from writers import named

from cgap.ingest.containers.file import File
from cgap.ingest.formats.hanab_live import parse, parse_extracted
from cgap.ingest.formats.hanab_live_lists import extract

FILE = File("games.json", "games.json", 0)
EXTRAS = [
    {},
    {"notes": [['"deck": [{"rank": 1}] \\', "[INFO: v1]"], []], "seed": "p2v0s1"},
    {"id": "é\n", "about": {"deck": [{"suit": 0, "rank": 1}], "actions": []}, "score": 0},
    {"options": {"variant": "6 Suits", "oneLessCard": True}, "endCondition": 4},
    {"seatKinds": ["human", "agent"], "unnamedSeats": 1, "seal": "0" * 24},
]
ENDINGS = ["normal", "strikeout", "timeout", "terminatedByPlayer", "terminatedByVote"]
TOKENS = [
    *b'null true 0 -0 -1 01 1.0 1e0 4 5 6 255 256 1000 "1" [ ] { } , : " \\ [] {} \0 \f \xff'.split(
        b" "
    ),
    *(b'"%s"' % key for key in b"deck actions type target value suit suitIndex rank clue".split()),
    *(b'"%s"' % word for word in b"play discard gameOver color order receiverIndex".split()),
    *b'"order":1, "rank":1, "color":1, "value":1, "target":1, "endCondition":"normal",'.split(),
    *b'"firstPlayer":0, "clue":null, "d\\u0065ck":[], "actions":[], "type":1, "suit":2,'.split(),
]


def usual_record(rng):
    """Short, so that most mutations meet a seam."""

    def shuffled(members):
        return dict(rng.sample(list(members.items()), len(members)))

    game, suit = random_game(rng.randrange(100), slips=0.5), rng.choice(["suit", "suitIndex"])
    deck = [{suit: card["suitIndex"], "rank": card["rank"]} for card in game["deck"][:3]]
    actions = [{"type": 0, "target": 1} | rng.choice([{}, {"value": None}]), *game["actions"][:3]]
    actions += rng.choice(
        [[], [{"type": rng.choice([4, 5]), "target": -1, "value": rng.randrange(11)}]]
    )
    if rng.random() < 0.5:
        game = named(game | {"actions": game["actions"][:4]})
        actions = [a | {"clue": shuffled(a["clue"])} if "clue" in a else a for a in game["actions"]]
        ending = {"type": "gameOver", "endCondition": rng.choice(ENDINGS)}
        actions += rng.choice([[], [ending], [ending | {"playerIndex": 1}]])
        deck = [{key: n for key, n in card.items() if n} for card in deck]
    game |= {"deck": list(map(shuffled, deck)), "actions": list(map(shuffled, actions))}
    layout = rng.choice(
        [{}, {"indent": "\t"}, {"separators": (",", ":")}, {"separators": (" ,\r\n", " : ")}]
    )
    return json.dumps(shuffled(game | rng.choice(EXTRAS)), ensure_ascii=False, **layout).encode()


def with_another_token(record, rng):
    start, end = rng.choice(list(re.finditer(rb'"\w+"|-?\d+|\S', record))).span()
    return record[:start] + rng.choice(TOKENS) + record[rng.choice([start, end]) :]


def fast(records):
    ends = list(accumulate(map(len, records)))
    return [
        parse_extracted(FILE, "g", part)
        for part in extract(b"".join(records), [0, *ends[:-1]], ends)
    ]


def test_usual_games_take_the_fast_path_in_any_key_order_and_spacing():
    records = [usual_record(random.Random(seed)) for seed in range(100)]
    assert fast(records) == [parse(FILE, "g", record) for record in records]


def test_a_mutated_game_is_declined_or_read_alike():
    rng = random.Random(0)
    usual = [usual_record(rng) for _ in range(60)]
    records = [
        rng.choice([mutate, with_another_token])(rng.choice(usual), rng) for _ in range(12_000)
    ]
    records += [with_another_token(record, rng) for record in records[:3000] if record.strip()]
    read = [(game, record) for game, record in zip(fast(records), records, strict=True) if game]
    assert 2000 < len(read) < 10_000
    for game, record in read:
        assert game == parse(FILE, "g", record), record


def test_games_that_may_be_in_the_2019_spelling_are_declined():
    game = {"players": ["a", "b"], "deck": [{"suit": 0, "rank": 1}]}
    plays = game | {"actions": [{"type": 1, "target": 0}]}
    told = game | {"actions": [{"type": 2, "target": 0, "value": 0}], "firstPlayer": 0}
    assert fast([json.dumps(plays).encode(), json.dumps(told).encode()]) == [None, None]
