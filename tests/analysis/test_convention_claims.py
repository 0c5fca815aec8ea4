"""Each sentence about conventions, where it must appear and where it must not."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import load, write_lines
from peeking import peeking_game

import cgap
from cgap.agents.roster import find_player
from cgap.agents.schedule import Schedule
from cgap.analysis.conventions.agreement import BORNE_OUT, MISREAD, UNCLEAR, verdict_on
from cgap.analysis.conventions.sample import GameSampler
from cgap.analysis.conventions.summaries import (
    conventions_for_card,
    leading_conventions,
    misreadings,
)
from cgap.analysis.conventions.wording import with_numbers
from cgap.analysis.opening import open_for_analysis
from cgap.base.paths import store_path
from cgap.reports.contents.conventions import card_sections, report_section
from cgap.reports.names import Names
from cgap.runs.simulation import simulate
from cgap.stats.rules import Control, Evidence, Round, propose
from cgap.store.lake import Lake

UNEXPLAINED = "Most of the gap is unexplained"
MISREADING = "Where people will misread it"
BOTS = "samples/bots"


def sampler(store, games=200):
    return GameSampler(open_for_analysis(store), Lake(store_path(store)), games)


def text_of(page):
    return " ".join(page.split("</style>")[-1].striptags().split())


def in_one_line(found):
    return " ".join(repr(found).split())


@pytest.fixture(scope="module")
def peekers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("peekers")
    log = write_lines(map(peeking_game, range(200)), folder / "games.jsonl")
    cgap.ingest_logs(log, "peeking", players="agent", store=folder / "store")
    return folder / "store"


@pytest.mark.slow
def test_random_hints_have_no_rule_and_the_unexplained_gap_is_said_first(peekers):
    found = cgap.conventions("peeking", store=peekers)
    assert len(found) == 0
    assert f"{UNEXPLAINED}: the rules explain 0% of" in found.notes[0]
    assert "or its partners go by more than the last hint" in found.notes[0]
    assert in_one_line(found).startswith(found.notes[0])
    assert "No rule was found" in found.notes[1]
    card = card_sections(conventions_for_card(sampler(peekers), "peeking", "peeker"))
    assert text_of(card["Its conventions"]).startswith(UNEXPLAINED)


def test_people_are_spoken_of_as_people_and_not_said_to_have_a_code(peekers):
    load([peeking_game(seed, slot=0) for seed in range(300)], players="human")
    people = in_one_line(cgap.conventions("test"))
    agent = in_one_line(cgap.conventions("peeking", store=peekers))
    for words in ("Only the hint since a player's last turn", "How they read", "they pick"):
        assert words in people
        assert words not in agent
    assert "follow a code" in agent
    assert not re.search("follow a code|How it reads|too few", people)


def test_a_habit_of_taking_the_oldest_card_is_not_credited_to_hints():
    load([peeking_game(seed, slot=0) for seed in range(300)], players="agent")
    assert cgap.conventions("test")["rule"].to_pylist() == [
        "When discarding, picks the oldest card"
    ]


def test_a_few_games_are_named_as_a_cause_of_an_unexplained_gap(peekers):
    lead = cgap.conventions("peeking", games=30, store=peekers).notes[0]
    assert lead.endswith("or 30 games are too few to find the rules.")


def test_the_report_explains_the_gap_of_whole_games_whatever_plays_it_keeps(peekers):
    kept = {"counted_plays": "from cgap.main.counted_plays where p_loss = 0"}
    page = report_section(leading_conventions(sampler(peekers), ["peeking"], kept), Names())
    assert UNEXPLAINED in page


@pytest.mark.slow
def test_a_gap_that_is_explained_or_absent_is_not_called_unexplained(simulated_store):
    ladder = cgap.conventions("ladder", "ladder-2", games=120, store=simulated_store)
    assert 0.9 < ladder["gap_share"][0].as_py() <= 1
    assert re.search(r"The rules explain \d+% of its partners' gap", in_one_line(ladder))
    assert "No rule" not in repr(ladder)
    safe = cgap.conventions("rule-agents", "iggi", games=120, store=simulated_store)
    assert set(safe["gap_share"].to_pylist()) == {None}
    assert "partners' gap" not in in_one_line(safe)
    assert UNEXPLAINED not in in_one_line(ladder) + in_one_line(safe)


def test_a_gap_that_other_players_hints_made_is_not_called_a_code():
    team = [*map(find_player, ("iggi", "ladder-4", "ladder-4"))]
    simulate(store_path(), "mixed", Schedule([team], 100, 0))
    told = in_one_line(cgap.conventions("mixed", "iggi", side="says"))
    assert "Those partners get hints from others too" in told
    assert UNEXPLAINED not in told


@pytest.mark.parametrize(
    ("rates", "control", "expected"),
    [
        # The rest of the rows are only the complement of the first rule.
        ((0.9, 0.9, 0.1, 0.1), 0, [(1, True)]),
        # With no raised rule, a lowered rule adds something.
        ((0.4, 0.4, 0.1, 0.1), 0, [(2, False)]),
        # The control shows as much.
        ((0.9, 0.9, 0.4, 0.4), 0.5, []),
    ],
)
def test_the_search_leaves_out_complements_and_what_the_control_shows(rates, control, expected):
    kinds = np.arange(4000) % 4
    conditions = np.array([1, 5, 2, 6])[kinds]
    outcomes = (np.arange(4000) // 4 < 1000 * np.array(rates)[kinds]).astype(int)
    evidence = Evidence(conditions, np.tile([[0.6], [0.4]], 4000), outcomes, {"true": (1,)})
    shown = Control(conditions, {"true": control * (conditions & 1).astype(float)})
    rules = propose(evidence, shown, [Round(4, ["true"])])
    assert [(rule.mask, rule.is_raised) for rule in rules] == expected


@pytest.mark.parametrize(
    ("actual", "literal", "se", "verdict"),
    [
        (0.40, 0.4, 0.02, MISREAD),
        (0.40, 0.4, 0.20, UNCLEAR),
        (0.40, 0.4, None, UNCLEAR),
        (0.40, 0.1, 0.02, UNCLEAR),
        (0.66, 0.4, 0.01, BORNE_OUT),
        (0.66, 0.4, 0.20, UNCLEAR),
        (0.99, 0.4, 0.01, BORNE_OUT),
    ],
)
def test_only_a_clear_shortfall_is_a_misreading(actual, literal, se, verdict):
    own = {"actual": 0.66, "literal": 0.4, "se": 0.01, "freedom": 200}
    theirs = {"actual": actual, "literal": literal, "se": se, "freedom": 30}
    assert verdict_on(theirs, own, 4) == verdict


@pytest.mark.slow
def test_people_misread_random_hints_and_not_hints_like_their_own(peekers, simulated_store):
    found = conventions_for_card(sampler(peekers), "peeking", "peeker")
    first = misreadings(found)[0]
    assert (first["readers"], first["condition"]) == ("people in HanabiData", "is_only_touched")
    assert first["actual"] < 0.6 < 0.9 < first["people_rate"]
    told = text_of(card_sections(found)[MISREADING])
    assert re.match(r"Of the 3 ways in which people in HanabiData read hints, \d holds? ", told)
    assert "After a hint, people in HanabiData play the only card touched." in told
    assert f"own hints, it is {first['people_rate']:.0%}." in told

    found = conventions_for_card(sampler(simulated_store), "ladder", "ladder-4")
    assert misreadings(found) == []
    assert text_of(card_sections(found)[MISREADING]).startswith("None of the 3 ways")


@pytest.mark.slow
def test_people_at_a_table_of_another_size_settle_nothing():
    load([peeking_game(seed, 5) for seed in range(20)], players="agent")
    found = conventions_for_card(sampler(None), "test", "peeker")
    assert misreadings(found) == []
    told = text_of(card_sections(found)[MISREADING])
    assert told.startswith("These games cannot settle any of the 4 ways")
    assert "An unclear reading is not counted as a failure" in told


@pytest.mark.parametrize(
    ("reader", "rule", "start"),
    [
        ("human", "Plays the newest card", "People play the newest card. After hints from b, "),
        ("myBot", "Plays the newest card", "myBot plays the newest card."),
        (r"a\1", "When discarding, picks any card", r"When discarding, a\1 picks any card."),
    ],
)
def test_a_reading_names_who_reads(reader, rule, start):
    row = {"sender": "b", "claim": "playable", "n": 9, "actual": 0.5, "literal": 0.4}
    assert with_numbers(row | {"actor": reader, "rule": rule}).startswith(start)


@pytest.mark.slow
def test_people_do_not_misread_their_own_games(real_store):
    cgap.export("games", "people.jsonl", datasets=["ah2ac2"], store=real_store)
    games = [json.loads(line) for line in Path("people.jsonl").read_text().splitlines()]
    kept = ("deck", "actions", "options")
    load(
        [{"players": ["bot"] * 3} | {n: game[n] for n in kept if n in game} for game in games],
        players="agent",
    )
    evaluation = cgap.evaluate(dataset="test", actor="bot")
    assert json.loads(evaluation.json_path.read_text())["misreadings"] == []
    assert "None of the 4 ways in which people in AH2AC2" in evaluation.card_path.read_text()


@pytest.mark.slow
def test_the_rules_explain_smartbot_and_not_infobot(corpora):
    found = {}
    for bot in ("smartbot", "infobot"):
        cgap.ingest_logs(corpora / BOTS / f"{bot}-2.jsonl.gz", bot, players="agent")
        found[bot] = cgap.conventions(bot, side="says")
    assert 0.7 < found["smartbot"]["gap_share"][0].as_py() < 0.85
    assert 0.1 < found["infobot"]["gap_share"][0].as_py() < 0.2
    assert UNEXPLAINED in found["infobot"].notes[0]
    assert UNEXPLAINED not in in_one_line(found["smartbot"])
    assert found["smartbot"]["claim"].to_pylist()[:2] == ["playable", "critical"]
