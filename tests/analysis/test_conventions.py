"""Conventions that are known come out first, and none comes out where there is none."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import naive
import numpy as np
import pytest
from click.testing import CliRunner
from helpers import blocks, load, rows, tuples, value, write_lines
from naive_conventions import described_hands
from planted import CONVENTIONS, planted_game

import cgap
from cgap.agents.roster import find_player
from cgap.agents.schedule import Schedule
from cgap.analysis.conventions.agreement import PEOPLES_RULES
from cgap.analysis.conventions.moves import rules_of_moves
from cgap.analysis.conventions.sample import GameSampler, Sample, cards_of
from cgap.analysis.conventions.summaries import conventions_for_card, leading_conventions
from cgap.analysis.conventions.wording import in_words
from cgap.analysis.opening import open_for_analysis
from cgap.base.paths import store_path
from cgap.cli import cli
from cgap.hanabi.conventions.cards import AFTER_HINT, BEFORE_MOVE
from cgap.hanabi.conventions.conditions import Condition, conditions_in
from cgap.reports.contents.conventions import card_sections, report_section
from cgap.reports.names import Names
from cgap.runs.simulation import simulate
from cgap.stats.rule_sums import sum_conjunctions
from cgap.stats.rules import Rule, _conjunctions
from cgap.store.lake import Lake

TABLES = [
    (2, {"deckPlays": True}),
    (3, {"variant": "Rainbow (6 Suits)", "emptyClues": True}),
    (4, {"variant": "Pink-Ones & Null (4 Suits)", "cardCycle": True}),
    (6, {"variant": "Dark Prism (5 Suits)"}),
]


def source_of(store=None, *games):
    return GameSampler(open_for_analysis(store), Lake(store_path(store)), *games)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    games = [planted_game(name, seed) for name in CONVENTIONS for seed in range(40)]
    log = write_lines(games, folder / "games.jsonl")
    cgap.ingest_logs(log, "planted", players="agent", store=folder / "store")
    return folder / "store"


def test_the_kernel_agrees_with_its_twin_and_the_views_with_a_count():
    games = [
        naive.random_game(seed, [f"p{seat}" for seat in range(n_players)], options)
        for seed, (n_players, options) in enumerate(TABLES)
    ]
    load(games)
    source, seen = source_of(), set()
    stored = source.connection.execute("from games order by n_players").to_arrow_table()
    batch = source.replayed("test", stored["fingerprint"])
    ours = [cards_of(batch, np.full(len(games), 63), m) for m in (AFTER_HINT, BEFORE_MOVE)]
    for index, game in enumerate(games):
        for cards, expected in zip(ours, described_hands(game), strict=True):
            for card, row in zip(cards[cards["game"] == index], expected, strict=True):
                met = {condition.name for condition in conditions_in(int(card["conditions"]))}
                assert met == row.pop("conditions"), (index, row)
                assert {name: card[name].item() for name in row} == pytest.approx(row)
                seen |= met
    assert seen == set(Condition.__members__) - {"COLOUR_5"}

    table, moves, n_able, told = naive.Table(games[0]), [], 0, []
    for action in games[0]["actions"]:
        hand, order = table.hands[table.seat], action["target"]
        place = {hand[-1]: "newest", hand[0]: "oldest"}.get(order, "other")
        moves.append(
            (f"play {place}", f"discard {place}", "colour hint", "rank hint")[action["type"]]
        )
        n_able += table.tokens > 0
        if action["type"] == naive.PLAY:
            told.append(
                tuple(len(set(part)) == 1 for part in zip(*table.allowed[order], strict=True))
            )
        table.apply(action)
    replies = tuples("select move, reply, n from move_replies where n_players = 2")
    assert {row[:2]: row[2] for row in replies} == Counter(pairwise(moves))
    (habits,) = rows("from hint_habits where n_players = 2")
    assert habits["hint_rate"] == pytest.approx(sum("hint" in move for move in moves) / n_able)
    kinds = {"both": (1, 1), "colour": (1, 0), "rank": (0, 1), "neither": (0, 0)}
    for name, kind in kinds.items():
        assert habits[f"told_{name}_share"] == pytest.approx(told.count(kind) / len(told))


def test_sums_over_conjunctions_agree_with_a_filter():
    rng = np.random.default_rng(0)
    masks, values = rng.integers(0, 128, 200), rng.random((200, 2))
    conjunctions, places = _conjunctions(7)
    expected = [values[masks & mask == mask].sum(axis=0) for mask in conjunctions]
    assert len(set(conjunctions)) == 7 + 21 + 35
    assert np.allclose(sum_conjunctions(masks, values, places), expected)


@pytest.mark.parametrize("name", [name for name in CONVENTIONS if name != "last-token"])
def test_a_planted_convention_comes_first(name, planted):
    convention = CONVENTIONS[name]
    found = cgap.conventions("planted", name, store=planted).to_pylist()
    assert (found[0]["side"], found[0]["claim"]) == ("says", convention.claim)
    assert (found[0]["rule"], found[0]["actual"]) == (convention.words, 1)
    assert [row["condition"] for row in found if row["side"] == "says"].count(
        found[0]["condition"]
    ) == 1
    if convention.claim != "critical":
        reads = [r for r in found if (r["side"], r["claim"]) == ("reads", convention.claim)]
        assert reads[0]["condition"].replace(" and is_to_holder", "") == found[0]["condition"]


def test_what_any_hint_would_have_said_is_not_credited_to_the_hint(planted):
    """This team's code is in when it hints. Only its reading of that is found."""
    found = cgap.conventions("planted", "last-token", store=planted).to_pylist()
    assert {row["side"] for row in found} == {"reads"}
    assert {"is_newest", "is_no_tokens"} <= set(found[0]["condition"].split())


def test_the_built_in_conventions_come_first(simulated_store):
    ladder = cgap.conventions("ladder", "ladder-4", games=200, store=simulated_store)
    says, reads = (next(r for r in ladder.to_pylist() if r["side"] == s) for s in ("says", "reads"))
    assert says["rule"] == "After a hint, the newest card touched for the first time is playable"
    assert says["literal"] < 0.4 < 0.95 < says["actual"]
    assert (reads["condition"], reads["actual"]) == (says["condition"], 1)
    assert says["gap_share"] == pytest.approx(1)
    assert [row["side"] for row in ladder.to_pylist()] == ["says", "reads", "reads"]
    assert "bits" not in repr(ladder)
    assert "a sample of 200 of 500 games" in repr(ladder).replace("\n", " ")
    assert ladder.plot().to_dict()
    full = cgap.conventions("eger-agents", "eger-full", games=200, store=simulated_store)
    assert full["rule"][0].as_py() == "After a hint, a card that is touched is playable"
    assert full["actual"][0].as_py() > 0.99


@pytest.mark.slow
def test_a_blind_sender_has_no_rule_even_among_players_who_have(simulated_store):
    assert len(cgap.conventions("ladder", "blind", store=simulated_store)) == 0
    team = [*map(find_player, ("blind", "ladder-4", "ladder-4"))]
    simulate(store_path(), "mixed", Schedule([team], 200, 0))
    found = cgap.conventions("mixed", games=200)
    assert set(found["actor"].to_pylist()) == {"ladder-4"}
    arguments = ["conventions", "--dataset", "mixed", "--actor", "blind", "--format", "json"]
    assert json.loads(CliRunner().invoke(cli, arguments).stdout) == []


@pytest.mark.slow
def test_people_are_never_on_both_sides_of_the_split_and_too_few_are_told_so():
    def study(dataset, n_pairs):
        games = [planted_game("variant-code", seed) for seed in range(36)]
        for number, game in enumerate(games):
            game["players"] = [f"{name} {number % n_pairs}" for name in ("Ada", "Bo")]
        load(games, dataset, players="human")
        return cgap.conventions(dataset)

    few = study("few", 3)
    assert len(few) == 0
    assert "Too little data" in few.notes[0]
    assert "3 independent units" in few.notes[0]
    enough = study("enough", 12)
    assert enough["unit"][0].as_py() == "pairs"
    assert "Ada" not in repr(enough) + str(enough.to_pylist())
    cgap.conventions("enough", rows="rows.parquet")
    halves = "select count(distinct is_held_out) from 'rows.parquet' as r join games"
    assert tuples(f"{halves} on r.game_id = public_id group by team_id") == [(1,)] * 12


def test_a_unit_is_never_split():
    units = np.array([7, 7, 7, 7, 1, 2, 2, 3])
    sample = Sample({}, 8, None, None, np.arange(8), np.arange(8), units, units)
    assert sample.is_held_out.tolist() == [True] * 4 + [False] * 4


@pytest.mark.slow
def test_against_shows_whose_hints_bear_a_reading_out(planted):
    found = cgap.conventions("planted", "colour-code", against="oldest-touched", store=planted)
    red = found.to_pylist()[0]
    assert (red["actor"], red["sender"]) == ("colour-code", "oldest-touched")
    assert red["read_rate"] == 1 > 0.7 > red["actual"]
    assert set(found["sender"].to_pylist()) == {"colour-code", "oldest-touched"}
    own = cgap.conventions("planted", "colour-code", against="colour-code", store=planted)
    assert own["actual"][0].as_py() == 1
    with pytest.raises(cgap.CgapError, match="no actor is called 'nobody'"):
        cgap.conventions("planted", "save", against="nobody", store=planted)
    with pytest.raises(cgap.CgapError, match="Its actors are: colour-code"):
        cgap.conventions("planted", "nobody", store=planted)


def test_the_documented_query_gives_the_numbers_of_the_rule(simulated_store):
    found = cgap.conventions(
        "ladder", "ladder-4", games=100, rows="rows.parquet", store=simulated_store
    ).to_pylist()
    (query,) = blocks("reference/conventions.md", "sql")
    assert found[0]["condition"] in query
    for rule in found:
        chosen = f"side = '{rule['side']}' and claim = '{rule['claim']}' and {rule['condition']}"
        own = query.replace("side = 'says' and claim = 'playable' and is_newest_fresh", chosen)
        expected = {name: rule[name] for name in ("n", "literal", "actual")}
        assert rows(own, simulated_store) == [pytest.approx(expected)]


def test_a_move_is_named_by_the_rule_that_it_fits(planted):
    source = source_of(planted)
    (game,) = rows(
        "from games semi join (from seats where actor = 'colour-code') using (game_id) "
        "order by score_lenient desc limit 1",
        planted,
    )
    fitted = rules_of_moves(source.connection, source.lake, game)
    reds = f"from hints where game_id = {game['game_id']} and is_colour and hint_value = 0"
    named = {turn for turn, text in fitted.items() if text.startswith("After a red hint, the old")}
    assert {turn for (turn,) in tuples(f"select turn {reds}", planted)} >= named != set()
    assert "After a red hint, plays the oldest card" in fitted[min(named) + 1]


def test_the_pages_show_rules_with_real_hands(planted):
    source = source_of(planted)
    conventions_found = conventions_for_card(source, "planted", "colour-code")
    for example in conventions_found.conventions.findings[0].examples:
        assert (example.hint, example.hand[-1].is_meant) == ("red", True)
        assert [held.is_touched for held in example.hand] == [h.suit == 0 for h in example.hand]
        at = f"game_id = {example.public_id} and turn = {example.turn}"
        assert value(f"select is_colour and hint_value = 0 from hints where {at}", planted)
        top, meant = example.stacks()[example.hand[-1].suit], example.hand[-1]
        assert (top.rank if top else 0) == meant.rank - 1
    sections = card_sections(conventions_found)
    assert CONVENTIONS["colour-code"].words in sections["Its conventions"]
    assert sections["Its conventions"].count('"rule-stacks"') > 1
    assert "bits" not in sections["Its conventions"]
    page = report_section(leading_conventions(source, ["planted"]), Names({"planted": "<script>"}))
    assert CONVENTIONS["finesse"].words in page
    assert "<script>" not in page


@pytest.mark.slow
def test_each_table_size_has_the_leader_with_the_strongest_signal_at_it():
    cgap.simulate(["iggi", "outer"], games=100, dataset="d")
    cgap.simulate(["outer"], games=3000, n_players=4, dataset="d")
    leaders = [one.sample.key for one, _ in leading_conventions(source_of(), ["d"])]
    strongest = "select n_players, arg_max(actor, signal) from hint_signal group by all order by 1"
    assert [(key["n_players"], key["actor"]) for key in leaders] == tuples(strongest)
    assert tuples(strongest) == [(2, "iggi"), (4, "outer")]


def test_games_with_no_hint_no_play_or_no_discard_give_no_rule():
    games = [naive.random_game(seed, slips=1) for seed in range(12)]
    load(games, "reckless")
    found = cgap.conventions("reckless", rows="rows.parquet")
    assert (len(found), value("select count(*) from hints")) == (0, 0)
    assert cgap.conventions("reckless", "unlabelled", against="people")["n"].to_pylist() == [0] * 3


@pytest.mark.slow
def test_colours_have_the_names_that_the_source_gives_them(real_store):
    source = source_of(real_store, 10)
    sample = source.sample(*source.actors("hanabidata", "human"))
    assert "green hint" in in_words(Rule("playable", 1 << Condition.COLOUR_0), "says", sample)


def test_no_two_conditions_read_alike():
    load([naive.random_game(0, "ABC", {"variant": "Rainbow (6 Suits)"})])
    source = source_of()
    sample = source.sample(*source.actors("test"))
    for side in ("says", "reads"):
        told = [in_words(Rule("playable", 1 << c), side, sample) for c in Condition]
        assert len(set(told)) == len(told)


@pytest.mark.slow
def test_peoples_conventions_in_the_real_corpora(real_store):
    found = {
        name: cgap.conventions(name, "human", store=real_store).to_pylist()
        for name in ("ah2ac2", "hanabidata")
    }
    three = [row for row in found["ah2ac2"] if row["n_players"] == 3]
    assert [(row["condition"], row["claim"]) for row in three[:3]] == [
        ("is_newest_fresh", "playable"),
        ("is_oldest_never_touched", "useless"),
        ("is_touched", "critical"),
    ]
    assert found["hanabidata"][0]["condition"] == "is_only_touched"
    shipped = json.loads(Path(PEOPLES_RULES).read_text(encoding="utf-8"))[0]["rules"]
    reads = [row["rule"] for row in found["hanabidata"] if row["side"] == "reads"]
    assert [row["rule"] for row in shipped] == reads, "run `make people-rules`"
