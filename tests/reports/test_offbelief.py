"""The known-answer test on the retrained agents: its rows, its sentences and its place."""

import re
import shutil
from dataclasses import replace

import pytest
from helpers import assert_code_gives_rows, assert_sensible, load, rows, smallest_print, tuples
from naive import random_game

import cgap
from cgap.analysis.corpora import CORPORA
from cgap.reports.contents.offbelief import DOES_NOT, OPEN, REPLICATES, title, verdicts
from cgap.reports.lines import Line
from cgap.reports.report import Report, Scope

# As section 4.5 and Appendix X print them, in points.
PAPER = {
    **{("level", k, "any"): gap for k, gap in enumerate((1.57, 12.4, 16.91, 19.88, 21.68), 1)},
    **{("hints", k, "0"): gap for k, gap in enumerate((-11.7, 6.5, 16.8, 15.4, 21.0), 1)},
    **{("hints", k, "1"): gap for k, gap in enumerate((5.0, 22.1, 29.0, 32.8, 34.4), 1)},
    **{("hints", k, "2+"): gap for k, gap in enumerate((0.2, 0.5, 0.7, 1.0, 1.3), 1)},
    **{("partner", k, "any"): gap for k, gap in enumerate((1.0, 0.6, 0.3, 0.1), 2)},
    ("seeds", 1, "any"): 1.22,
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The dataset with fewer games. Read only."""
    folder = tmp_path_factory.mktemp("offbelief") / "store"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(CORPORA, "offbelief", replace(CORPORA["offbelief"], n_games=50))
        cgap.build("offbelief", store=folder)
    return folder


def planted(changes=(), margin=0.3):
    """Rows that are the paper's but for `changes`. A row that is changed to None is missing."""
    found = []
    for key, gap in (PAPER | dict(changes)).items():
        if gap is not None:
            row = dict(zip(("comparison", "level", "hint_count"), key, strict=True))
            row |= {"gap": gap / 100, "published": PAPER[key] / 100}
            row |= {"ci_low": (gap - margin) / 100, "ci_high": (gap + margin) / 100}
            row["differs_from_paper"] = abs(gap - PAPER[key]) > 2 * margin
            row["n_plays"] = {"any": 1000, "0": 20, "1": 600, "2+": 380}[key[2]]
            found.append(Line("", "", row))
    return found


def test_the_papers_own_values_replicate_in_full():
    assert verdicts(planted()) == {
        REPLICATES: [
            "With itself, level 1 is near zero, at +1.6 points (the paper: +1.6).",
            "With another seed, level 1 is near zero, at +1.2 points (the paper: +1.2).",
            "The gap rises with every level.",
            "Above level 1, most of the gap lies in cards with one hint: +34.4 points on those at "
            "level 5 (the paper: +34.4).",
            "At every level the gap is within noise of the paper's.",
            "Level 1's own gap falls with a higher partner: it is +1.6 points with itself and +0.1 "
            "with level 5 (the paper: +1.6 and +0.1).",
            "Above level 1, cards with no hint have a positive gap too.",
        ]
    }
    assert "rises with every level, from +1.6 points at level 1 to +21.7" in title(planted())


@pytest.mark.parametrize(
    ("changes", "lost", "said"),
    [
        (
            {("level", 1, "any"): 5},
            "With itself",
            "With itself, level 1 is not near zero, but at +5",
        ),
        ({("seeds", 1, "any"): -4}, "another seed", "another seed, level 1 is not near zero"),
        ({("level", 4, "any"): 15}, "rises", "The gap falls at level 4, where the paper's rises."),
        ({("hints", 3, "1"): 9}, "one hint", "cards with one hint hold under half of the gap"),
        (
            {("level", 2, "any"): 10.4, ("level", 3, "any"): 13.41},
            "within noise",
            "smaller than the paper's at levels 2 and 3, by 2.0 to 3.5 points.",
        ),
        (
            {("level", 5, "any"): 23.68},
            "within noise",
            "larger than the paper's at level 5, by 2.0 p",
        ),
        ({("partner", 5, "any"): 1.6}, "own gap", "does not fall as the paper's does"),
        (
            {("hints", 2, "0"): -8.8, ("hints", 5, "0"): 0.1},
            "no hint",
            "at levels 2 and 5: −8.8 to +0.1 points (the paper, from few plays: +6.5 to +21.0).",
        ),
    ],
)
def test_a_claim_that_fails_is_said_to(changes, lost, said):
    found = verdicts(planted(changes))
    assert said in " ".join(found[DOES_NOT])
    assert lost in " ".join(verdicts(planted())[REPLICATES])
    assert lost not in " ".join(found[REPLICATES])
    assert ("rises" in title(planted(changes))) == (lost != "rises")


def test_wide_intervals_settle_nothing():
    found = verdicts(planted(margin=15))
    assert {verdict: len(sentences) for verdict, sentences in found.items()} == {OPEN: 7}
    assert "the gap goes from" in title(planted(margin=15))


def test_nothing_is_said_of_missing_rows():
    lines = planted({key: None for key in PAPER if key[1] == 5 or key[0] == "seeds"})
    assert [sentence[:11] for part in verdicts(lines).values() for sentence in part] == [
        "With itself"
    ]
    assert title(lines) == "The gap of the retrained agents, beside the paper's"


def test_each_row_has_its_own_plays_and_the_papers_value(store):
    plays = cgap.query("from plays", store).df()
    plays["hints"] = plays["n_hints"].map(lambda n: "2+" if n > 1 else str(n))
    found = {
        (r["comparison"], r["level"], r["hint_count"]): r
        for r in rows("from offbelief_ladder", store)
    }
    assert {key: 100 * row["published"] for key, row in found.items()} == pytest.approx(PAPER)
    for (comparison, level, hints), row in found.items():
        name = f"offbelief-{level}"
        pairs = {
            "seeds": [f"{name} {name}b", f"{name}b {name}"],
            "partner": [f"offbelief-1 {name}"],
        }.get(comparison, [f"{name} {name}"])
        own = plays[(plays["actor"] + " " + plays["partner"]).isin(pairs)]
        own = own if hints == "any" else own[own["hints"] == hints]
        gap = own["p_loss"].mean() - own["is_loss"].mean()
        assert (row["n_plays"], row["gap"]) == (len(own), pytest.approx(gap))
    assert [found["level", level, "any"]["differs_from_paper"] for level in (1, 5)] == [False, True]


@pytest.mark.slow
def test_they_never_reproduce_a_figure_of_the_paper(store):
    measured = "select distinct dataset from paper_check where verdict != 'no_data'"
    assert tuples(measured, store) == []
    cgap.simulate("offbelief-1", games=20, dataset="obl-1")
    load([random_game(0, ("released", "weights"))], "obl-2", players="agent")
    assert tuples(measured) == [("obl-2",)]


def figures_with(dataset, datasets, built):
    report = Report([], datasets, built, Scope(is_chosen=False))
    return {query for query in report.queries if f"'{dataset}'" in query}


def test_they_stay_out_of_the_other_figures():
    datasets = ["rule-agents", "ladder", "offbelief"]
    views = {query.split()[1] for query in figures_with("offbelief", datasets, datasets)}
    assert views == {"offbelief_ladder", "game_counts", "bot_screen_funnel"}
    own = figures_with("offbelief", datasets, built=datasets[:2])
    assert {query.split()[1] for query in own} & {"offbelief_ladder", "gap_by_setting"} == {
        "gap_by_setting"
    }


@pytest.mark.slow
def test_the_figure_on_the_page(store, open_page):
    shutil.copytree(store, "store")
    cgap.simulate("iggi", games=5, dataset="safe")
    page = open_page(cgap.report(), 360)
    assert page.inner_text("h1").endswith("a gap of 0.0 (0.0 to 0.0) points")
    text = page.inner_text("#off-belief-levels")
    assert "These are not the paper's agents" in text
    assert re.search(
        r"What replicates\..*one hint.*\n+What does not\..*smaller than the paper's", text
    )
    assert "level 5. The paper's gap (points): +21.7" in page.text_content("#off-belief-levels svg")
    assert assert_code_gives_rows(page, "#off-belief-levels") == 1
    assert_sensible(page)
    assert smallest_print(page) >= 8

    page = open_page(cgap.report(where="lives = 3"))
    assert "retrained agents' own gap" in (text := page.inner_text("#off-belief-levels"))
    assert "replicates" not in text
