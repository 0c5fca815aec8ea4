"""Whether strangers share an agent's gap, and the sentences that say so."""

import os
import re
import shutil
from pathlib import Path

import pytest
from helpers import CORPORA, tuples, value

import cgap
from cgap.agents.panel import TRAINED_PARTNERS
from cgap.analysis.shared_gap import judge_gap
from cgap.reports.contents.shared_gap import sentences

MORE_WEIGHTS = Path(os.environ.get("CGAP_TEST_WEIGHTS") or CORPORA.parent / "trained")
HEADLINES = {
    "no gap": "no gap to share",
    "reckless": "no sign of a convention that works",
    "shared": "is shared with",
    "private": "is a private code",
    "unclear": "leave open",
}


def row(partner, score, gap, reach=0.02, **more):
    return {
        "actor": "me", "partner": partner, "n_plays": 500, "strikeout_rate": 0,
        "ceiling_share": 0.9, "mean_score": score,
        "score_ci_low": reach and score - 0.5, "score_ci_high": reach and score + 0.5,
        "gap": gap, "ci_low": reach and gap - reach, "ci_high": reach and gap + reach,
    } | more  # fmt: skip


def assert_says_only(verdict, text):
    assert [name for name, words in HEADLINES.items() if words in text] == [verdict]


STRONG, LOST = row("me", 24, 0.2), row("b", 9, 0.2)
NO_PLAYS = {"n_plays": 0, "gap": None, "ci_low": None, "ci_high": None, "ceiling_share": None}


@pytest.mark.parametrize(
    ("rows", "verdict", "words"),
    [
        ([row("me", 21, 0.008, 0.005), LOST], "no gap", "almost no gap to share: +0.8"),
        ([row("me", 3, -0.1), LOST], "no gap", "It has no gap to share: −10.0"),
        ([STRONG | NO_PLAYS, LOST], "no gap", "never plays a card"),
        ([row("me", 21, 0.02), LOST], "unclear", "whether it has a gap over 3 points"),
        ([row("me", 24, 0.2, None), LOST], "unclear", "whether it has a gap"),
        ([row("me", 2, 0.3, strikeout_rate=0.9), LOST], "reckless", "strikes out in 90%"),
        ([row("me", 2, 0.3), LOST], "reckless", "scores 2.0 and strikes out in 0%"),
        ([STRONG, LOST, row("a", 23, 0.16)], "shared", "shared with a, but not with b."),
        ([STRONG, row("a", 24, 0.16)], "shared", "it has 100% of its score and 80% of its gap"),
        ([STRONG, LOST], "private", "90% of the ceiling"),
        ([STRONG, LOST, row("a", 23, 0.02)], "private", "With b, 38% and 100%"),
        ([STRONG, row("a", 23, 0) | NO_PLAYS], "private", "and 0% of its gap"),
        ([row("selfplay-a", 24, 0.2, actor="selfplay-a"), LOST], "unclear", "trained like it"),
        ([STRONG, LOST, row("a", 19, 0.2)], "unclear", "whether its gap holds with a."),
        ([STRONG, LOST, row("a", 23, 0.11)], "unclear", "whether its gap holds with a."),
    ],
)
def test_each_verdict_has_its_own_sentence(rows, verdict, words):
    judged = judge_gap(rows)
    text = " ".join(sentences(judged, rows))
    assert judged["verdict"] == verdict
    assert words in text
    assert_says_only(verdict, text)


def test_there_is_no_verdict_without_self_play_or_strangers():
    assert judge_gap([STRONG]) is judge_gap([LOST]) is None
    assert judge_gap([STRONG, STRONG | {"n_players": 3}]) is None


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    folder = tmp_path_factory.mktemp("references")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cgap.runs.evaluation.PANEL_DECKS", 10)
        evaluate_briefly(patch, "iggi", games=1, store=folder / "store", out=folder / "card.html")
    return folder / "store"


@pytest.mark.slow
def test_every_dataset_of_an_evaluation_counts_as_simulated(references):
    found = dict(tuples("select dataset, is_simulated from game_counts", references))
    assert {"eval-iggi-with-trained", "eval-iggi-with-proxy"} < found.keys()
    assert all(found.values())


def evaluate_briefly(monkeypatch, agent, **options):
    """With one partner in place of the panel, and no page."""
    monkeypatch.setattr("cgap.commands.evaluate.render_card", lambda *_: "")
    monkeypatch.setattr("cgap.commands.evaluate.conventions_for_card", lambda *_: None)
    return cgap.evaluate(agent, partners=["simple"], **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "verdict"),
    [
        ("offbelief-1b", "no gap"),
        ("offbelief-4b", "shared"),
        ("offbelief-3", "shared"),
        ("selfplay-b", "private"),
    ],
)
def test_trained_agents_get_their_known_answers(agent, verdict, references, monkeypatch):
    assert agent not in TRAINED_PARTNERS
    if agent == "offbelief-4b":
        if not (file := MORE_WEIGHTS / f"{agent}.safetensors").exists():
            pytest.skip("needs offbelief-4b's weights: set CGAP_TEST_WEIGHTS to their folder")
        agent = f"network:{file}"
    shutil.copytree(references, "store")
    found = evaluate_briefly(monkeypatch, agent, seed=4711)
    assert found.numbers["shared_gap"]["verdict"] == verdict
    assert_says_only(verdict, " ".join(found.notes))
    assert HEADLINES[verdict] in next(n for n in found.notes if n not in found.numbers["warnings"])
    assert bool(re.search("is shared with[^,.]* offbelief-5", repr(found))) == (verdict == "shared")
    assert "of the 13 reference agents" in repr(found)
    alone = next(row for row in found.numbers["with_trained"] if row["is_own"])
    assert alone["ceiling_share"] == pytest.approx(
        value(
            "select 1 - sum(is_loss::int) / sum(p_loss) from plays "
            f"where dataset = '{alone['dataset']}' and actor = partner"
        )
    )


@pytest.mark.slow
def test_a_card_written_again_keeps_the_probes_of_the_same_games_only(references, monkeypatch):
    shutil.copytree(references, "store")
    first = evaluate_briefly(monkeypatch, "ladder-4", games=20, out="card.html")
    assert "rest on" in repr(first)
    again = cgap.evaluate(dataset="eval-ladder-4", actor="ladder-4", out="card.html")
    assert again.numbers["probes"] == first.numbers["probes"]
    assert again.notes == first.notes
    cgap.drop("eval-ladder-4")
    cgap.simulate("ladder-4", games=20, dataset="eval-ladder-4")
    other = cgap.evaluate(dataset="eval-ladder-4", actor="ladder-4", out="card.html")
    assert other.numbers["probes"] == []
