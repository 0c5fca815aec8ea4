"""Each of cgap's hot paths beside its baseline, in one run. Prints a Markdown table.

Name rows to run only those. The real corpora come from $CGAP_MIRROR or a download.
"""

import json
import math
import shutil
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyspiel
from measure import best_time, gap_by_and_baselines, run_cgap, write_games
from naive_agents import Twin

import cgap
from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.analysis.corpora import RULE_AGENTS
from cgap.derive.batch import Batch, to_games
from cgap.hanabi.kernels.posterior import loss_chances
from cgap.hanabi.numbering import numbered_moves
from cgap.hanabi.table import moves_of
from cgap.hanabi.variants import variant_named
from cgap.store import catalog
from cgap.store.lake import Lake


def row(work, ours, baseline, ratio):
    print(f"| {work} | {ours} | {baseline} | {ratio} |", flush=True)


def standard_store(folder):
    store = folder / "standard"
    cgap.build(store=store)
    return store


def commands(folder):
    run_cgap(folder / "warm-up", "build")
    run_cgap(folder / "warm-up", "report", "--out", folder / "report.html")
    store = folder / "standard"
    row("`cgap build`", run_cgap(store, "build"), "", "")
    reports = [run_cgap(store, "report", "--out", folder / "report.html") for _ in range(5)]
    row("`cgap report`", min(reports, key=lambda run: run.seconds), "", "")
    for name, *arguments in (("`cgap sql`", "sql", "from gap_by_setting"), ("`cgap --help`", "-h")):
        row(name, f"{min(run_cgap(store, *arguments).seconds for _ in range(3)):.2f} s", "", "")


def dynamic_program(unseen, playable, hand, slot):
    """Appendix E: falling-factorial weights, over the cards that hints constrain.

    Identities that fit the same slots are merged, and the state is the set of slots filled.
    """
    slots = [hand[slot], *(c for i, c in enumerate(hand) if i != slot and len(c) < len(unseen))]

    def deals(slots):
        classes = Counter()
        for card, copies in unseen.items():
            classes[sum(1 << i for i, cards in enumerate(slots) if card in cards)] += copies
        ways = {0: 1}
        for fitting, copies in classes.items():
            for filled, weight in list(ways.items()):
                chosen = free = fitting & ~filled
                while chosen:
                    added = weight * math.perm(copies, chosen.bit_count())
                    ways[filled | chosen] = ways.get(filled | chosen, 0) + added
                    chosen = (chosen - 1) & free
        return ways.get((1 << len(slots)) - 1, 0)

    return deals([slots[0] - playable, *slots[1:]]) / deals(slots)


def posterior(folder):
    query = "select unseen, playable, hand, slot, p_loss from plays where dataset = 'hanabidata'"
    plays = cgap.query(query, standard_store(folder)).to_arrow_table().combine_chunks()
    if not len(plays):
        return row("Joint posterior", "needs hanabidata", "", "")
    hands = plays["hand"].chunk(0)
    columns = plays["unseen"], plays["playable"], hands.values, hands.offsets, plays["slot"]
    arrays = [np.array(column, np.int64) for column in columns]
    ours = best_time(lambda: loss_chances(*arrays, True), 30) / len(plays)

    cards = [5 * suit + rank for suit, rank in variant_named("No Variant").cards]

    def identities(mask):
        return Counter(card for bit, card in enumerate(cards) if mask >> bit & 1)

    sample = plays.to_pylist()[::10]
    inputs = [
        (
            identities(play["unseen"]),
            set(identities(play["playable"])),
            [set(identities(mask & play["unseen"])) for mask in play["hand"]],
            play["slot"],
        )
        for play in sample
    ]
    answers = []
    theirs = best_time(lambda: answers.extend(dynamic_program(*x) for x in inputs), 1) / len(inputs)
    assert np.allclose(answers, [play["p_loss"] for play in sample])
    row(
        "Joint posterior, a play",
        f"{ours * 1e9:.0f} ns",
        f"{theirs * 1e6:.0f} µs",
        f"{theirs / ours:,.0f} times faster",
    )


def replay(folder):
    lake = Lake(standard_store(folder))
    shards = [lake.read(shard) for shard in lake.manifest().shards if shard.name == "jaxmarl"]
    if not shards:
        return row("Replay", "needs jaxmarl", "", "")
    games = pa.concat_tables(shards)
    checking = best_time(lambda: Batch(games), 10) / len(games)
    describing = best_time(lambda: Batch(games).events(), 10) / len(games)

    numbers = [{move: n for n, move in numbered_moves(2, 5, 5, seat).items()} for seat in (0, 1)]
    histories = []
    for game in to_games(games.slice(0, 1000)):
        history, draws = list(game.deck[:10]), list(game.deck[10:])
        for turn, move in enumerate(moves_of(game)):
            history.append(numbers[turn % 2][bytes(move)])
            if history[-1] < 10 and draws and 3 * turn + 3 < len(game.moves):
                history.append(draws.pop(0))
        histories.append(history)
    hanabi = pyspiel.load_game("hanabi", {"players": 2})

    def step_all():
        for history in histories:
            apply = hanabi.new_initial_state().apply_action
            for action in history:
                apply(action)

    theirs = best_time(step_all) / len(histories)
    for name, ours in (
        ("Replay, a game", checking),
        ("The same with a row for each move", describing),
    ):
        row(
            name,
            f"{ours * 1e6:.1f} µs",
            f"{theirs * 1e6:.0f} µs",
            f"{theirs / ours:,.0f} times faster",
        )


def ingest(folder):
    path = write_games(folder / "games.jsonl", 100_000)

    def parse():
        with path.open("rb") as lines:
            for line in lines:
                json.loads(line)

    def load():
        shutil.rmtree(folder / "ingested", ignore_errors=True)
        return run_cgap(
            folder / "ingested", "ingest", path, "--dataset", "big", "--players", "human"
        ).seconds

    # In turns, since a shared machine's speed drifts.
    theirs, ours = map(min, zip(*((best_time(parse, 1), load()) for _ in range(5)), strict=True))
    row(
        "`cgap ingest`, 100,000 games",
        f"{ours:.1f} s",
        f"{theirs:.1f} s",
        f"{ours / theirs:.2f} times its time",
    )


def simulation(_folder):
    def seconds_a_game(agents, n_games):
        pairs = list(product(map(find_player, agents), repeat=2))

        def play():
            for series, pair in enumerate(pairs):
                assert len(list(Match(pair, 0, str(series), range(n_games))())) == n_games

        return best_time(play, 2) / n_games / len(pairs)

    ours, theirs = seconds_a_game(RULE_AGENTS, 1000), seconds_a_game(map(Twin, RULE_AGENTS), 10)
    row(
        "Rule agents, a game",
        f"{ours * 1e6:.0f} µs",
        f"{theirs * 1e3:.1f} ms",
        f"{theirs / ours:,.0f} times faster",
    )


def gap_by(folder):
    with cgap.connect(standard_store(folder)) as store:
        columns = "game_id, actor, p_loss, is_loss"
        plays = store.sql(f"select {columns} from plays where dataset = 'jaxmarl'").to_arrow_table()
        games = store.sql("from games where dataset = 'jaxmarl'").to_arrow_table()
    if not len(plays):
        return row("`gap_by`", "needs jaxmarl", "", "")
    with duckdb.connect(folder / "plays.duckdb") as connection:
        catalog.install(connection)
        connection.register("some_plays", plays)
        connection.register("some_games", games)
        connection.execute("create table many as from some_plays limit 0")
        connection.begin()
        for copy in range(-(-20_000_000 // len(plays))):
            new_id = f"game_id + {copy} as game_id"
            connection.execute(f"insert into many select * replace ({new_id}) from some_plays")
            new_ids = f"{new_id}, deck_id + {copy} as deck_id"
            connection.execute(f"insert into games select * replace ({new_ids}) from some_games")
        connection.execute("commit; checkpoint")
        ours, theirs, by_game = gap_by_and_baselines(connection, "many")
    for name, seconds in (("`gap_by`, 20 million plays", ours), ("Its sums by game", by_game)):
        row(name, f"{seconds:.2f} s", f"{theirs:.2f} s", f"{seconds / theirs:.1f} times its time")


if __name__ == "__main__":
    row("Work", "cgap", "Baseline", "Ratio")
    row(*["---"] * 4)
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (commands, posterior, replay, ingest, simulation, gap_by):
            if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                benchmark(Path(scratch))
