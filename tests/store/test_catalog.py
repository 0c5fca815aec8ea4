import json
import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
import snapshots
from helpers import load, rows, tuples
from naive import random_game

from cgap.analysis.opening import writing
from cgap.base.citations import citation, cited_checksum
from cgap.base.definitions import GAME_GRAIN, definitions


def test_a_views_sql_changes_only_with_its_version():
    assert snapshots.changed_without_a_new_version() == []
    assert snapshots.versions() == json.loads(snapshots.VERSIONS.read_text()), "run make snapshots"


@pytest.mark.slow
def test_the_dictionary_is_current():
    assert snapshots.DICTIONARY.read_text(encoding="utf-8") == snapshots.dictionary(), (
        "run make snapshots"
    )


def test_the_reference_is_current():
    assert snapshots.REFERENCE.read_text(encoding="utf-8") == snapshots.reference(), (
        "run make snapshots"
    )


def test_everything_has_a_comment(simulated_store):
    for listing in ("duckdb_tables()", "duckdb_views()", "duckdb_columns()"):
        bare = f"from {listing} where database_name = 'cgap' and coalesce(comment, '') = ''"
        assert rows(bare, simulated_store) == []


@pytest.fixture
def varied_store():
    """Something for every view, and two of each kind that the grain keeps apart."""
    agents = ["eger-full", "eger-outer"]
    with_agents = [
        random_game(n, (f"p{n % 2}", agents[n // 2 % 2]), slips=0.15) | {"id": n} for n in range(40)
    ]
    tables = [("p0", "p1"), ("p1", "p2"), ("p0", "p1", "eger-full"), ("p2", *agents), agents]
    others = [
        random_game(100 + n, players, options, slips=0.15)
        for n, (players, options) in enumerate(
            product(tables, [{}, {"oneLessCard": True}, {"variant": "Rainbow (6 Suits)"}])
        )
    ]
    others += [
        random_game(200, ("jabot1", "p0")),
        others[0] | {"actions": others[0]["actions"][:3]},
    ]
    load(with_agents + others, "hanabidata", agents=agents)
    load([random_game(0, ("offbelief-1", "offbelief-1b"))], "trained", players="agent")
    answers = {"source_id": "1", "intention_rating": 1, "skill_rating": 2, "like_rating": 3}
    with writing() as writer:
        writer.replace("surveys", "hanabidata", pa.Table.from_pylist([answers]))
    return Path("store")


@pytest.mark.slow
def test_every_view_opens_in_plain_duckdb_and_has_the_grain_that_it_states(varied_store):
    empty = []
    with duckdb.connect(varied_store / "cgap.duckdb", read_only=True) as plain:
        for name, item in definitions().items():
            if item.kind == "view":
                found = plain.execute(f"from {name}").df()
                empty += [name] * found.empty
                if grain := re.match(r"one row per \(([\w, ]+)\)", item.header["grain"]):
                    assert not found.duplicated(grain[1].split(", ")).any(), name
                if "ci_low" in found and name != "paper_intervals":
                    assert {*GAME_GRAIN, "unit"} <= set(found), name
    assert empty == []


def test_view_versions_lists_each_view_and_macro(simulated_store):
    listed = {name: [*entry] for name, *entry in tuples("from view_versions", simulated_store)}
    assert listed == {
        name: [item.version, cited_checksum(item)]
        for name, item in definitions().items()
        if item.kind in ("view", "macro")
    }


def test_a_citation_changes_with_what_can_change_its_numbers_and_nothing_else(monkeypatch):
    def citations(edited, old, new):
        texts = {name: item.text for name, item in definitions().items()}
        assert old in texts[edited]
        texts[edited] = texts[edited].replace(old, new)
        with monkeypatch.context() as patch:
            for name, text in texts.items():
                patch.setitem(definitions(), name, replace(definitions()[name], text=text))
            return [citation(definitions()[name]) for name in ("gap_by_setting", "datasets")]

    gap, datasets = citations("t_quantile", "Student's", "Gosset's")
    assert [gap, datasets] == [citation(definitions()[n]) for n in ("gap_by_setting", "datasets")]
    for edit in (("t_quantile", "1.959964", "2"), ("counted_plays", "anti join", "semi join")):
        assert [a == b for a, b in zip(citations(*edit), (gap, datasets), strict=True)] == [0, 1]
    assert citations("bot_screen", ">= 0.9", ">= 0.8")[0] != gap
    assert citations("games", "n_turns integer,", "n_turns integer, new integer,")[0] == gap
    monkeypatch.setattr("cgap.store.versions.FILES_VERSION", 0)
    assert citation(definitions()["datasets"]) == datasets
    monkeypatch.setattr("cgap.base.citations.ROWS_VERSION", 0)
    assert citation(definitions()["datasets"]) != datasets
