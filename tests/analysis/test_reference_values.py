"""Real corpora and seeded simulations against published and independently reproduced values."""

from itertools import pairwise

import pytest
from helpers import load, rows, tuples, value
from naive import random_game

import cgap
from cgap.analysis.corpora import RULE_AGENTS


def in_points(sql, store):
    return {tuple(key): round(100 * figure, 2) for *key, figure in tuples(sql, store)}


@pytest.mark.slow
def test_headline_rows(real_store):
    found = rows(
        "from gap_by_setting where setting != 'human-ai' or actor_kind = 'human'", real_store
    )
    found = {row["dataset"]: row for row in found}
    for dataset, digits, expected in (
        ("hanabidata", 6, (15_472, 0.390658, 0.226861, 16.38)),
        ("jaxmarl", 5, (226_953, 0.07876, 0.06488, 1.39)),
        ("ah2ac2", 5, (5_528, 0.38973, 0.03292, 35.68)),
    ):
        row = found[dataset]
        rates = round(row["mean_p"], digits), round(row["loss_rate"], digits)
        assert (row["n_plays"], *rates, round(100 * row["gap"], 2)) == expected


@pytest.mark.slow
def test_every_recorded_score_reconciles_and_every_game_is_complete(real_store):
    counts = "select dataset, n_games, n_truncated, n_rejects from datasets"
    assert {("hanabidata", 2040, 0, 0), ("jaxmarl", 10_000, 0, 0), ("ah2ac2", 221, 0, 0)} <= set(
        tuples(counts, real_store)
    )
    assert cgap.check(real_store) == []


@pytest.mark.slow
def test_hanabidata_has_its_people_order_and_surveys(real_store):
    people = (
        "select count(distinct player) from seats where dataset = 'hanabidata' and actor = 'human'"
    )
    assert value(people, real_store) == 228
    assert value("select count(played_at) from games", real_store) == 2040
    assert (
        value("select count(*) from surveys join games using (dataset, source_id)", real_store)
        == 240
    )
    dominance = (
        "select round(top_two_share, 2), round(gap_without_top_two, 3) from dominant_players"
    )
    assert tuples(f"{dominance} where partner is null", real_store) == [(0.53, 0.168)]


@pytest.mark.slow
def test_the_three_measures_beyond_the_paper(real_store):
    actors = [
        ("ah2ac2", "human"),
        *(("hanabidata", a) for a in ("human", "eger-full", "eger-intentional", "eger-outer")),
    ]
    discards = in_points("select dataset, actor, gap from discard_gap_by_actor", real_store)
    assert [discards[actor] for actor in actors] == [10.45, -1.51, -0.27, -0.52, -1.25]
    signals = in_points("select dataset, actor, signal from hint_signal", real_store)
    assert [signals[actor] for actor in actors] == [15.13, 13.02, 23.64, 22.77, 10.77]
    cues = in_points(
        "select dataset, cue, gap_share from gap_by_cue where actor = 'human'", real_store
    )
    assert [
        cues["hanabidata", "focus"],
        cues["ah2ac2", "focus"],
        cues["ah2ac2", "touched_earlier"],
    ] == [15.31, 12.41, 14.16]


@pytest.mark.slow
def test_the_paper_holds(real_store):
    verdicts = dict(tuples("select verdict, count(*) from paper_check group by all", real_store))
    assert "differs" not in verdicts
    assert verdicts["match"] + verdicts["within_noise"] >= 300
    unmeasured = (
        "select distinct dataset "
        "from paper_check where verdict = 'no_data' and place != 'Table A12'"
    )
    assert all(
        name.startswith(("hanab-live", "obl-")) for (name,) in tuples(unmeasured, real_store)
    )


@pytest.mark.slow
def test_both_readings_of_the_paper(real_store):
    readings = {
        (t[:7], s): (a, b)
        for t, s, a, b in tuples(
            "select topic, subject, as_published, other_way from paper_readings", real_store
        )
    }
    assert readings["Disambi", "eger-outer"] == pytest.approx((0.390, 0.684), abs=5e-4)
    assert readings["Cascade", "eger-full"] == pytest.approx((-0.043, -0.086), abs=5e-4)
    assert readings["Partici", "eger-full eger-outer"] == pytest.approx((-6.28, -17.5), abs=0.05)
    assert readings["Complet", ""] == (216, 221)


@pytest.mark.slow
def test_a_figure_that_does_not_hold_is_said_to_differ():
    cgap.simulate(["piers"], games=20, dataset="rule-agents")
    assert value("select verdict from paper_check where figure = 'AI-AI: plays'") == "differs"


@pytest.mark.slow
def test_other_games_under_a_corpus_name_are_not_explained_away():
    agents = ["eger-full", "eger-intentional", "eger-outer"]
    games = [random_game(n, (f"p{n % 5}", agents[n % 3]), slips=0.2) for n in range(18)]
    load(games, "hanabidata", agents=agents)
    excused = "from paper_check semi join (from paper_figures where explanation is not null) "
    verdicts = tuples(f"select verdict {excused} using (figure) where ours is not null")
    assert verdicts == [("differs",)] * 3
    unbounded = "explanation is not null and not coalesce(explained_low < explained_high, false)"
    assert rows(f"from paper_figures where {unbounded}") == []


def test_the_rule_agents_fall_within_tolerance(simulated_store):
    def by_name(sql):
        found = dict(tuples(f"{sql} and dataset = 'rule-agents'", simulated_store))
        return [found[name] for name in RULE_AGENTS]

    gaps = by_name("select actor, 100 * gap from gap_by_actor where true")
    assert gaps == pytest.approx([0, 0, 0, 0, 0, 0.7, -5.8], abs=1.5)
    losses = by_name("select actor, 100 * loss_rate from actor_loss where measure = 'Partner Loss'")
    assert losses == pytest.approx([21.9, 10.4, 11.1, 8.9, 7.2, 7.8, 2.8], abs=2)
    scores = by_name("select team, estimate from score_by_team where measure = 'strict'")
    assert scores == pytest.approx([11.4, 13.7, 10.9, 12.7, 13.6, 12.8, 0.05], abs=0.6)
    (pooled,) = rows("from gap_by_setting where dataset = 'rule-agents'", simulated_store)
    assert pooled["n_plays"] == pytest.approx(62_890, abs=700)
    assert pooled["gap"] == pytest.approx(-0.007, abs=0.003)


def test_the_ladders_gap_rises_with_the_dial(simulated_store):
    rungs = rows(
        "from gap_by_actor where starts_with(actor, 'ladder') order by actor", simulated_store
    )
    assert len(rungs) == 5
    assert rungs[0]["gap"] == 0
    assert all(low["ci_high"] < high["ci_low"] for low, high in pairwise(rungs))


def test_fulls_gap_is_all_in_its_reading_of_hints(simulated_store):
    gaps = dict(tuples("select actor, gap from cross_play where actor = partner", simulated_store))
    assert gaps["eger-full-literal"] == 0 < 0.2 < gaps["eger-full"]


def test_cue_shares_add_up_to_the_gap(simulated_store):
    totals = "select dataset, actor, sum(gap_share) as total from gap_by_cue group by all"
    for total, gap in tuples(
        f"select total, gap from ({totals}) join gap_by_actor using (dataset, actor)",
        simulated_store,
    ):
        assert total == pytest.approx(gap, abs=1e-12)
