"""What must hold for any bytes at all: no crash, and whatever loads is legal to the naive twin."""

import gzip
import json
import random
import re
import shutil
from functools import cache

import naive
import pyarrow.parquet as pq
import writers

from cgap.base.errors import Unreadable
from cgap.derive.batch import Batch, to_games
from cgap.derive.labels import Labels
from cgap.ingest.containers.unpacking import Unpacker
from cgap.ingest.formats.hanab_live_decks import unlisted_cards
from cgap.ingest.formats.hanab_live_export import as_hanab_live
from cgap.ingest.planning import plan
from cgap.ingest.sheets.layout import SheetOptions
from cgap.ingest.sheets.user_tables import read_table
from cgap.store.lake import GAMES
from cgap.store.staging import Destination, stage


def pyhanabi_log(seed):
    cards, rng = sorted(naive.STANDARD.cards), random.Random(seed)
    for last in range(49, 0, -1):
        other = int(rng.random() * (last + 1))
        cards[last], cards[other] = cards[other], cards[last]
    header = f"Old GID: cd\nTreatment: ('full', {seed})"
    moves = (
        f"MOVE: 0 1 None 1 None {cards[5][1]}\nMOVE: 1 3 0 1 None None\nMOVE: 0 3 2 None None None"
    )
    return {
        "log/gameab.log": f"{header}\n{cards[10:]}\n{moves}\nScore 0\n",
        "games.csv": f"id, ai, deck, score, time, first\ncd, full, {seed}, 0, 1490488725.0, yes\n",
        "participants.csv": "id,ai,hanabiexp,intention,skill,like\nab, full, 4, 3, , 2\n",
    }


@cache
def seed_files():
    game = naive.random_game(5, slips=0.2)
    plays = [
        play
        | {
            "source_id": 5,
            "player": "a",
            "score": 0,
            "end_reason": "strikeout",
            "stacked": 1,
            "skill": "x",
            "pair_type": "x",
        }
        for play in naive.describe(game)[0]["plays"]
    ]
    formats = {write.__name__: write(game) for write in writers.GAME_FORMATS} | {
        "hanab_live": {"games.json": json.dumps([game | {"options": {"cardCycle": False}}])},
        "archive": {"games.gz": gzip.compress(json.dumps(game).encode(), mtime=0)},
        "hanabidata": pyhanabi_log(3),
        "published": writers.published(plays),
        "table": {"table.csv": 'Title;;\nid;x;day\n007;"1,5";13/02/2026\n008;2;01/03/2026\n'},
    }
    return {
        name: {file: c if isinstance(c, bytes) else c.encode() for file, c in files.items()}
        for name, files in formats.items()
    }


def mutate(content, rng):
    numbers = list(re.finditer(rb"\d+", content))
    if numbers and rng.random() < 0.6:
        start, end = rng.choice(numbers).span()
        return (
            content[:start]
            + str(rng.choice([*range(-1, 8), 50, 255, 256, 2**40])).encode()
            + content[end:]
        )
    start = rng.randrange(len(content))
    end = start + rng.choice([1, 1, 5, 40, len(content)])
    return (
        content[:start]
        + rng.choice([b"", rng.randbytes(1), content[start:end] * 2])
        + content[end:]
    )


def read_and_verify(files, folder):
    """Returns how many shards or rows came of the files."""
    shutil.rmtree(folder / "work", ignore_errors=True)
    source, scratch = writers.save(files, folder / "work/in"), writers.save({}, folder / "work/out")
    if "table.csv" in files:
        try:
            return len(read_table(source / "table.csv", SheetOptions(), None, None))
        except Unreadable:
            return 0
    destination = Destination("fuzz", Labels(), "key", scratch)
    shards = [
        staged.shard
        for job in plan(Unpacker(scratch).files([source])).jobs()
        for staged in stage(destination, job).shards
    ]
    for shard in shards:
        if shard.kind == GAMES:
            batch = Batch(pq.ParquetFile(destination.folder / shard.file).read())
            for game, score in zip(
                to_games(batch.games), batch.outcomes["score_lenient"], strict=True
            ):
                game.deck += unlisted_cards(game)  # The naive table needs a whole deck.
                verify(as_hanab_live(game), score)
    return len(shards)


def verify(game, score):
    options = game["options"]
    if options.get("variant", "No Variant") not in naive.VARIANTS or options.keys() & {
        "handSize",
        "selfClues",
    }:
        return  # Rules that the twin does not have.
    table = naive.Table(game)
    assert sorted(table.deck) == sorted(table.variant.cards)
    for action in (action for action in game["actions"] if action["type"] <= naive.RANK):
        is_discard = action["type"] == naive.DISCARD and action["target"] in table.hands[table.seat]
        assert not table.is_over
        assert is_discard or action in table.legal_actions()
        table.apply(action)
    assert sum(table.stacks) == score
