"""The moves of games that were cut short count. Their scores are unknown, and said to be."""

import re
from pathlib import Path

import naive
import pytest
from helpers import load, rows, tuples, value

import cgap
from cgap.base.attrition import needs_bounds

N_PEOPLE, N_GAMES = 12, 4


def until_second_strike(game):
    table = naive.Table(game)
    for turn, action in enumerate(game["actions"], 1):
        table.apply(action)
        if table.lives == 1 and not table.is_over:
            return game | {"actions": game["actions"][:turn]}
    return game


def cut(game):
    return game | {"actions": game["actions"][:12]}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Every dataset has the same games. They differ only in which are cut short."""
    games = [
        naive.random_game(n, (f"p{n // N_GAMES}", "bot"), slips=0.06)
        for n in range(N_PEOPLE * N_GAMES)
    ]
    arms = {
        "stay": games,
        "quit": [until_second_strike(game) if n % 2 else game for n, game in enumerate(games)],
        "early": [cut(game) if n % 8 == 0 else game for n, game in enumerate(games)],
        "late": [cut(game) if n % 8 == 5 else game for n, game in enumerate(games)],
        "never": list(map(cut, games[:16])),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("truncated"))
        for arm, played in arms.items():
            own = [game | {"players": [arm + game["players"][0], "bot"]} for game in played]
            load(own, arm, agents=["bot"], store=folder / "store")
    return folder / "store"


@pytest.fixture(autouse=True)
def arms(store, isolated, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(store))


def n_cut(dataset):
    return value(f"select count(*) from games where dataset = '{dataset}' and not is_completed")


def scores(a, b, **options):
    result = cgap.compare(a, b, measure="score", **options)
    return result.to_pylist()[0], " ".join([result._laid_out().title, *result.notes])


def test_quitting_at_the_second_strike_makes_up_no_effect():
    found = cgap.compare("quit", "stay").to_pylist()[0]
    people = "select avg(p_loss - is_loss::int) from plays where actor = 'human' and dataset = "
    assert found["gap_a"] == pytest.approx(value(f"{people} 'quit'"))
    of_finished = value(f"{people} 'quit' and is_completed") - found["gap_b"]
    assert abs(found["difference"]) < of_finished / 2
    assert found["p_value"] > 0.05
    assert (found["n_truncated_a"], found["n_truncated_b"]) == (n_cut("quit"), 0)
    assert f"covers {n_cut('quit')} games cut short" in found["note"]


@pytest.mark.parametrize("measure", ["play", "discard", "hint"])
def test_every_move_counts_and_the_note_says_so(measure):
    found = cgap.gap("dataset", measure=measure, pool=True).to_pylist()
    moves = f"select dataset, count(*) from {measure}s group by all order by all"
    assert [(row["dataset"], row[f"n_{measure}s"]) for row in found] == tuples(moves)
    for row in found:
        assert (
            ("cut short" in row["note"]) == bool(row["n_truncated"]) == (row["dataset"] != "stay")
        )


def test_uneven_quitting_gives_bounds_around_the_truth_and_no_p_value():
    found, said = scores("quit", "stay")
    n_all, n_open = N_PEOPLE * N_GAMES, n_cut("quit")
    low = found["score_a"] * (n_all - n_open) / n_all - found["score_b"]
    assert found["bound_low"] == pytest.approx(low)
    assert found["bound_high"] == pytest.approx(low + 25 * n_open / n_all)
    # The two arms played the same games, so the true difference is 0.
    assert found["ci_low"] < found["bound_low"] <= 0 < found["bound_high"] < found["ci_high"]
    assert found["p_value"] is None
    assert f"{n_open} of 48 against 0 of 48 games cut short" in found["note"]
    assert "no p-value" in said
    assert said.count("lies between") == 2
    other_way, _ = scores("stay", "quit", method="bootstrap")
    assert other_way["bound_low"] == pytest.approx(-found["bound_high"])
    assert other_way["p_value"] is None


def test_a_lenient_score_keeps_its_stacks_also_in_its_bounds():
    def mean(dataset, score="score_lenient"):
        return value(f"select avg({score}) from games where dataset = '{dataset}'")

    (found,) = cgap.compare("quit", "stay", measure="lenient_score").to_pylist()
    assert found["lenient_score_b"] == pytest.approx(mean("stay")) != mean("stay", "score")
    assert found["bound_low"] == pytest.approx(mean("quit") - mean("stay"))
    perfect = mean("quit", "if(is_completed, score_lenient, 25)")
    assert found["bound_high"] == pytest.approx(perfect - mean("stay"))
    (fitted,) = cgap.model("lenient_score ~ 1", datasets="stay").to_pylist()
    assert fitted["estimate"] == pytest.approx(mean("stay"))


def test_even_quitting_keeps_its_p_value_and_is_counted():
    found, said = scores("early", "late")
    assert (found["bound_low"], found["n_truncated_a"], found["n_truncated_b"]) == (None, 5, 6)
    assert 0 < found["p_value"] <= 1
    assert "5 of 48 against 6 of 48 games cut short" in found["note"]
    assert not re.search("between|bounds|no p-value", found["note"] + said)
    whole, _ = scores(*(f"dataset = 'stay' and source_id::int % 2 = {n}" for n in (0, 1)))
    assert whole["p_value"] is not None
    assert "cut short" not in whole["note"]


def test_a_side_with_no_finished_game_has_bounds_alone():
    found, _ = scores("never", "stay")
    assert (found["n_a"], found["score_a"], found["difference"]) == (0, None, None)
    assert found["bound_low"] == pytest.approx(-found["score_b"])
    assert found["bound_high"] == pytest.approx(25 - found["score_b"])


@pytest.mark.parametrize(
    ("shares", "p_value", "expected"),
    [
        ((0, 0), None, False),
        ((0.2, 0.15), 0.4, False),
        ((0.2, 0.14), 0.4, True),
        ((0.03, 0), 0.001, True),
        ((0.5, 0.5), 1, True),
        ((0.1, 0.12, 0.3), None, True),
    ],
)
def test_the_rule_for_bounds(shares, p_value, expected):
    assert needs_bounds(shares, p_value) == expected


@pytest.mark.parametrize(
    ("view", "size", "score"),
    [
        ("team_results", "n_games", "mean_score"),
        ("score_summary where measure = 'strict'", "n_games", "estimate"),
        ("score_by_team where measure = 'strict'", "n_games", "estimate"),
        ("actor_by_company where actor = 'bot'", "n_games", "mean_score"),
        ("actor_by_partner where actor = 'bot'", "n_games", "mean_score"),
        ("actor_summary where actor = 'bot' and measure = 'score'", "n", "estimate"),
    ],
)
def test_a_score_is_of_the_finished_games_and_counts_the_others(view, size, score):
    expected = tuples("""
        select dataset, countif(is_completed), countif(not is_completed),
            round(avg(score) filter (is_completed), 9)
        from games group by all order by all
    """)
    shown = f"select dataset, {size}, n_truncated, round({score}, 9) from {view} order by all"
    assert tuples(shown) == expected


def test_the_other_views_of_scores():
    finished = "from games where is_completed and dataset = 'quit'"
    (team,) = rows("from team_results where dataset = 'quit'")
    assert (team["strikeout_rate"], team["mean_score_lenient"]) == pytest.approx(
        tuples(f"select avg((end_reason = 'strikeout')::int), avg(score_lenient) {finished}")[0]
    )
    spread = "select sd from score_summary where dataset = 'quit' and measure = 'lenient'"
    assert value(spread) == pytest.approx(value(f"select stddev(score_lenient) {finished}"))
    bands = "select score_band, share from score_distribution where dataset = 'never'"
    assert tuples(bands) == [("cut short", 1)] * 2


@pytest.mark.slow
def test_the_papers_figures_keep_the_papers_rule():
    games = [naive.random_game(n, (f"p{n % 3}", "eger-full")) for n in range(6)]
    load([*games[:4], *map(cut, games[4:])], "hanabidata", agents=["eger-full"], store="paper")
    people = "select count(*) from plays where actor = 'human'"
    n_all, n_finished = value(people, "paper"), value(f"{people} and is_completed", "paper")
    measured = "select value from paper_measurements where quantity = 'n_plays' and subject = "
    assert value(f"{measured} 'human' and analysis = 'gap_by_setting'", "paper") == n_finished
    assert value(f"{measured} '' and analysis = 'bootstrap by games'", "paper") == n_finished
    for view, n_plays in (("gap_and_paper", n_finished), ("gap_by_setting", n_all)):
        assert value(f"select n_plays from {view} where actor_kind = 'human'", "paper") == n_plays
    assert n_finished < n_all


@pytest.mark.slow
def test_agents_whose_games_were_all_cut_keep_their_gap_in_cross_play():
    games = [naive.random_game(n, ("ab"[n % 2], "ab"[n // 2 % 2])) for n in range(12)]
    games = [cut(game) if game["players"] == ["b", "b"] else game for game in games]
    load(games, players="agent", store="agents")
    (cell,) = rows("from cross_play where actor = 'b' and partner = 'b'", "agents")
    assert (cell["n_games"], cell["n_truncated"], cell["mean_score"]) == (0, 3, None)
    assert cell["gap"] is not None
    cgap.report(out="report.html", store="agents")
    assert "may be biased: 3 for b with b" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("dataset", ["stay", "quit", "never"])
def test_pages_say_when_games_were_cut_short(dataset):
    n_open = n_cut(dataset)
    cgap.report(datasets=[dataset], out="report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert (f"the gaps cover {n_open} games cut short" in page) == bool(n_open)
    assert (f"may be biased: {n_open} for people with bot" in page) == bool(n_open)
    card = cgap.evaluate(dataset=dataset, actor="bot", out="card.html")
    page = card.card_path.read_text(encoding="utf-8")
    assert bool(re.search(rf"With people, {n_open} of \d+ games did not", page)) == bool(n_open)
    assert ("Games cut short" in repr(card)) == bool(n_open)
    assert ("it finished no game" in page) == (dataset == "never")


@pytest.mark.parametrize("dataset", ["stay", "early"])
@pytest.mark.slow
def test_power_and_conventions_say_when_games_were_cut_short(dataset):
    found = cgap.power(dataset, 20, 2), cgap.conventions(dataset, "human", side="says", most=1)
    for result in found:
        said = re.findall(r"(\d+) games cut short", " ".join(result.notes))
        assert said == ([] if dataset == "stay" else [str(n_cut(dataset))])
