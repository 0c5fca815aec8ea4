"""The [host] table, and assignment."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from helpers import ROOT, blocks
from hosted import write_study

import cgap
from cgap.base.study_file import read_study
from cgap.server.study.assignment import Assignment, balanced_orders
from cgap.server.study.settings import read_settings


def test_the_example_and_the_manuals_files_are_valid():
    example = read_settings(read_study(ROOT / "examples/full-against-intentional.toml"))
    assert (example.agents, example.design) == (("eger-full", "eger-intentional"), "within")
    Path("manual.toml").write_text("\n".join(blocks("reference/hosting.md", "toml")))
    assert len(read_settings(read_study("manual.toml")).questions) == 3


@pytest.mark.parametrize(
    ("host", "message"),
    [
        ({"game": 3}, "no setting 'game'. Did you mean games?"),
        ({"design": "mixed"}, '"between" or "within", not \'mixed\''),
        ({"n_players": 6}, "n_players.*<= 5"),
        ({"codes": {"done": "X"}}, "one of completed, "),
        ({"completion_url": "javascript:{code}"}, "starts with https://"),
        ({"questions": [{"name": "a"}]}, "questions 1.*`text` is missing"),
        ({"questions": [{"name": "score", "text": "?"}]}, "call that question score_answer"),
        ({"questions": [{"name": "a", "text": "?"}] * 2}, "two questions are named a"),
        ({"questions": [{"name": "a", "text": "?", "correct": 1}]}, "none of its points"),
    ],
)
def test_a_wrong_setting_is_named(host, message):
    with pytest.raises(cgap.CgapError, match=message):
        write_study(**host)


@pytest.mark.parametrize("n_arms", range(1, 7))
def test_orders_balance_positions_and_neighbours(n_arms):
    orders = balanced_orders(n_arms)
    assert all(sorted(order) == list(range(n_arms)) for order in orders)
    positions = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert len(positions) == n_arms**2 and len(set(positions.values())) == 1
    assert len(neighbours) == n_arms * (n_arms - 1) and len(set(neighbours.values())) <= 1


@pytest.mark.parametrize(("design", "size"), [("between", 3), ("within", 6)])
def test_blocks_are_balanced_and_seeded(design, size):
    settings = write_study(design=design, agents=list("abc"))

    def drawn(seed):
        return [Assignment(settings, "abc", seed).partners_at(place) for place in range(10 * size)]

    blocks_of = [drawn("1")[start : start + size] for start in range(0, 10 * size, size)]
    assert all(len(set(block)) == size for block in blocks_of)
    assert len(set(map(tuple, blocks_of))) > 1
    assert drawn("1") == drawn("1") != drawn("2")


@pytest.mark.parametrize("is_shared", [True, False])
def test_arms_can_share_decks_and_nobody_sees_one_twice(is_shared):
    assignment = Assignment(write_study(games=3, shared_decks=is_shared), "ab", "1")
    first, second, third = ([assignment.deck_seed(p, game) for game in range(6)] for p in range(3))
    assert len({*first, *third}) == 12
    assert len({*first, *second}) == (6 if is_shared else 12)
    assert all(assignment.arm_of(0, game) != assignment.arm_of(1, game) for game in range(6))
