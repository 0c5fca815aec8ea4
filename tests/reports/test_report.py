"""The report, in a real browser."""

import multiprocessing
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import assert_code_gives_rows, assert_sensible, load, rows, smallest_print
from naive import random_game

import cgap
from cgap.base.workers import background_executor
from cgap.cli import cli
from cgap.reports.charts.base import NARROW
from cgap.reports.charts.rows import dots
from cgap.reports.charts.squares import curves
from cgap.reports.contents import findings
from cgap.reports.contents.columns import CALIBRATION_COLUMNS, CUE_COLUMNS, GAP, PLAYS, PREDICTED
from cgap.reports.figure import Figure, FilledFigure
from cgap.reports.figure_files import write_figures
from cgap.reports.lines import Line

TAG = "<img src=x onerror=alert(1)>"
LONG = [f"llm:some-vendor/a_very_long_model_name-instruct-2026-{end}" for end in ("small", "large")]


@pytest.fixture(scope="module")
def standard(simulated_store, tmp_path_factory):
    return cgap.report(store=simulated_store, out=tmp_path_factory.mktemp("out") / "report.html")


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    """A study with two arms and two settings, beside another dataset. Its folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("pilot"))
        patch.setenv("CGAP_STORE", str(folder / "store"))
        games = [random_game(n, (f"p{n % 8}", LONG[n // 8 % 2]), slips=0.1) for n in range(32)]
        games += [random_game(40 + n, (f"p{n}", f"p{n + 4}"), slips=0.1) for n in range(4)]
        games += [games[0] | {"actions": games[0]["actions"][:3]}, games[0] | {"deck": []}]
        load(games, "Ann's pilot", agents=LONG)
        load([random_game(50, ("x", "y"))], "other", players="agent")
        arms = {"player": [f"p{n}" for n in range(7)], "arm": ["None", "b"] * 3 + ["b"]}
        cgap.add(pd.DataFrame(arms), "arms")
        cgap.report("Ann's pilot", by="arm", join="arms", figures="figures")
    return folder


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.slow
def test_the_first_screen_has_the_answer_and_the_papers_values(standard, open_page, width):
    page = open_page(standard, width)
    assert re.fullmatch(
        r"The gap is between −0\.\d and \+\d\.\d points in 2 datasets of agents with agents",
        page.inner_text("h1"),
    )
    chart = page.locator("#gap svg:visible")
    assert chart.bounding_box()["width"] > 0.9 * page.locator("main").bounding_box()["width"]
    assert "Fukushima" in page.inner_text("header")
    published = {"hanab.live": "+26.2", "HanabiData": "+16.4", "Rule agents": "−0.7"}
    for corpus, value in published.items():
        label, printed = (
            chart.locator("text", has_text=text).last.bounding_box() for text in (corpus, value)
        )
        assert label["y"] <= printed["y"] + printed["height"] / 2 <= label["y"] + label["height"]
    assert page.locator("#gap td", has_text="(not loaded)").count() == 2
    assert "ladder" not in chart.text_content()
    assert "ladder-4" in page.text_content("#controls .chart")
    assert sum(chart.bounding_box()[name] for name in ("y", "height")) < 800
    assert "cgap build hanabidata hanab-live ah2ac2" in page.inner_text("body")
    assert page.inner_text("main").split("posterior")[0].endswith("calls a play's risk its ")
    assert_sensible(page)
    assert standard.stat().st_size < 3e6


@pytest.mark.slow
def test_the_report_on_the_real_corpora(real_store, open_page):
    page = open_page(cgap.report(store=real_store))
    headline = page.inner_text("h1")
    assert "+16.4 points (+14.2 to +18.6) for people with agents" in headline
    assert "35.7" not in headline and "selected for high scores" in page.inner_text("#gap")
    assert "Gap (points): +16.4 (+14.2 to +18.6), over people" in page.text_content("#gap svg")
    assert "two of 228 people" in page.inner_text("body")
    assert page.locator("nav a", has_text="Figure").count() == 11
    assert page.locator("figure:has(.examples)").count() == 11
    assert not re.search(
        r"within_noise|No Variant|human-ai", " ".join(page.locator("td").all_text_contents())
    )
    assert "is playable" in page.inner_text("#conventions")
    assert_sensible(page)


@pytest.mark.slow
def test_a_users_report_is_about_their_study(pilot, open_page):
    page = open_page(pilot / "out/report.html", 360)
    assert re.match(
        r"The gap of people with agents is \S+ points for arm None and \S+ for arm b$",
        page.inner_text("h1"),
    )
    assert "arm (missing)" in page.text_content("#study svg")
    assert "missing" not in page.inner_text("h1")
    assert "have no value to be grouped by" in page.inner_text("#study")
    assert "The gap of arm None minus arm b is" in page.inner_text("#difference h3")
    text = page.inner_text("main")
    assert "37 of 37 games counted; the gaps cover 1 game cut short" in text
    assert "Another 1 could not be read" in text
    assert not re.search(r"ladder|flawed|cgap build|\bp\d\b|In other", text)
    drawn = page.locator("#agents .wide text").all_text_contents()
    assert set(LONG) <= set(drawn)
    assert {"Ann's pilot: people with agents", "Ann's pilot: people with people"} <= set(
        page.locator("#discards svg text").all_text_contents()
    )
    assert not re.search("No Variant|human-ai", page.inner_text("#difference"))


@pytest.mark.slow
def test_nothing_is_lost_on_a_phone_or_on_paper(pilot, open_page):
    page = open_page(pilot / "out/report.html", 360)
    hidden = "parts => parts.filter(part => !part.checkVisibility()).length"
    assert page.locator(".listed :is(th, td)").evaluate_all(hidden) == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    last = page.locator("#hint-habits thead th").last
    last.scroll_into_view_if_needed()
    assert sum(last.bounding_box()[name] for name in ("x", "width")) <= 360
    assert page.locator(".scene").evaluate_all(hidden) > 0

    assert smallest_print(page) >= 8
    assert page.locator("figure :is(td, li, pre, p), .scene").evaluate_all(hidden) == 0
    assert re.search(r"Cite gap_by_setting v\d", page.inner_text("#gap"))
    assert re.search(r"\(\S+ to \S+\)", page.locator("#study svg:visible").text_content())
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_the_code_under_every_figure_gives_its_rows(pilot, open_page, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(pilot / "store"))
    assert assert_code_gives_rows(open_page(pilot / "out/report.html")) > 20
    commented = CliRunner().invoke(cli, ["sql", "-- One.\nselect 1 as x", "--format", "csv"])
    assert commented.stdout == "x\n1\n"


@pytest.mark.slow
def test_the_code_of_the_standard_reports_own_figures(
    standard, simulated_store, open_page, monkeypatch
):
    monkeypatch.setenv("CGAP_STORE", str(simulated_store))
    own = "#gap, #controls, #cross-play, section:has(#verdicts) figure"
    assert assert_code_gives_rows(open_page(standard), own) > 6


@pytest.mark.slow
def test_examples_belong_to_their_number_and_lead_back_to_it(pilot, open_page):
    page = open_page(pilot / "out/report.html")

    def examples(figure, label, table):
        links = page.locator(f"#{figure} .examples li", has_text=label).locator("a").all()
        assert links, (figure, label)
        for link in links:
            game, turn = link.get_attribute("href").split("-")[1:]
            found = f"from {table} natural join games where public_id = {game} and turn = {turn}"
            (move,) = rows(found, pilot / "store")
            yield move | {"example": link.text_content()}

    for name in LONG:
        for play in examples("partners", name, "plays"):
            assert (play["actor"], play["partner"]) == ("human", name)
            assert play["is_loss"] == (play["example"] == "costliest misread")
    for arm, players in (("arm None", "024"), ("arm b", "1356")):
        for play in examples("study", f"people with agents: {arm}", "plays"):
            assert play["player"][1] in players and play["setting"] == "human-ai"
    assert {play["cue"] for play in examples("cues", "the focus of a fresh", "plays")} == {"focus"}
    assert {play["n_hints"] for play in examples("hints-on-the-card", "one hint", "plays")} == {1}
    assert not any(hint["is_focus_unplayable"] for hint in examples("signal", "", "hints"))
    for discard in examples("discards", "", "discards"):
        assert discard["is_critical"] == ("last copy" in discard["example"])
    scores = {"best game": max, "worst game": min}
    teams = rows(f"from game_teams where team = 'humans with {LONG[0]}'", pilot / "store")
    for game in examples("scores", LONG[0], "(select game_id, n_turns - 1 as turn from games)"):
        finished = (team["score"] for team in teams if team["score"] is not None)
        assert game["score"] == scores[game["example"]](finished)

    page.locator("#cues").get_by_text("Real plays behind").click()
    page.locator("#cues .examples li", has_text="the focus of a fresh").locator("a").first.click()
    assert "◎" in page.inner_text(":target .marked")
    page.locator(":target a[href='#cues']").click()
    assert page.locator("#cues h3").bounding_box()["y"] < 100


def test_figures_are_written_for_a_paper(pilot):
    folder = pilot / "figures"
    drawn = sorted(folder.glob("figure-*.svg"))
    assert len(drawn) >= 9
    for svg in drawn:
        assert svg.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert "<title>" in svg.read_text()
    assert "people with people</text>" in next(folder.glob("*-discards.svg")).read_text()
    tables = "\n\n".join(path.read_text() for path in sorted(folder.glob("*.tex")))
    assert "$-$" in tables and "Predicted to fail" in tables
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex to check that the tables fit")
    Path("a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    )
    log = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], capture_output=True, text=True)
    assert (log.returncode, re.findall(r"Overfull .*", log.stdout)) == (0, [])


def test_figures_replace_an_earlier_reports_files_and_no_others():
    def figure(number, name):
        plain = Figure(name, "Title", "", "", lambda _: "all", [PLAYS])
        return FilledFigure(plain, "", [{"n_plays": 3}], number=number)

    write_figures([figure("Figure 1", "study"), figure("Figure 2", "gap")], Path("paper"))
    Path("paper/figure-3-mine.pdf").touch()
    write_figures([figure("Figure 1", "gap")], Path("paper"))
    left = {path.name for path in Path("paper").glob("[!.]*")}
    assert left == {"figure-1-gap.csv", "figure-1-gap.tex", "figure-3-mine.pdf"}


@pytest.mark.slow
def test_a_large_dataset_is_sampled_but_for_the_answer(pilot, open_page, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(pilot / "store"))
    monkeypatch.setattr("cgap.commands.report.SAMPLE", 12)
    page = open_page(cgap.report())
    assert "one game in 3 of Ann's pilot" in page.inner_text("#partners")
    assert "sample" not in page.inner_text("#gap")
    assert "37 of 37 games counted" in page.inner_text("#gap")
    assert assert_code_gives_rows(page, "#gap, #agents, #discards") == 3
    kept = "select dataset, count(*) from games {} group by all order by all"
    assert (
        cgap.query(kept.format(""), sample=12).fetchall()
        == cgap.query(kept.format("where game_id % 3 = 0 or dataset = 'other'")).fetchall()
    )


@pytest.mark.slow
def test_a_report_on_one_agents_plays_is_about_that_agent():
    for partner in ("eger-intentional", "eger-outer"):
        cgap.simulate(["iggi", partner], games=30, dataset="met")
    whole, own = (cgap.report(where=where).read_text() for where in (None, "actor = 'iggi'"))
    assert "hints from eger-" in whole and "hints from iggi" in own
    assert "so with other numbers" in own and "so with other numbers" not in whole


@pytest.mark.slow
def test_many_agents_give_the_largest_and_a_matrix():
    tables = [(f"bot{n}", f"bot{(n + step) % 30}") for n in range(30) for step in (0, 1)]
    load([random_game(n, table) for n, table in enumerate(tables)], players="agent")
    page = cgap.report(figures="figures").read_text()
    assert "largest groups only: 20 of 30 rows" in page
    assert "& 10" in re.sub(
        r"\\parbox.*?left ", "", next(Path("figures").glob("*cross-play.tex")).read_text()
    )


@pytest.mark.parametrize("kind", ["empty", "one game", "truncated", "no plays", "all safe"])
@pytest.mark.slow
def test_a_small_store_gives_a_sensible_page(kind, open_page):
    game = random_game(0, slips=0.2)
    if kind in ("all safe", "no plays"):
        cgap.simulate(["iggi" if kind == "all safe" else "blind"], games=4, dataset="test")
    else:
        load(
            [game | {"actions": game["actions"][:4]} if kind == "truncated" else game],
            agents=["Bob"],
        )
    if kind == "empty":
        cgap.drop("test")
    page = open_page(cgap.report())
    assert ("No play counts" in page.inner_text("h1")) == (kind in ("empty", "no plays"))
    assert page.locator("figure:not(:has(td))").count() == 0
    assert_sensible(page)


@pytest.mark.slow
def test_columns_that_are_matched_with_players_show_their_aliases():
    load([random_game(n, ("Zebedee", "bot"), slips=0.1) for n in range(3)], agents="bot")
    cgap.add(pd.DataFrame({"account": ["Zebedee"]}), "people")
    cgap.add(pd.DataFrame({"note": ["Zebedee"], "form.Player": ["Zebedee"]}), "forms")
    joins = {"join": ["people", "forms"], "on": ["player=account", "account=note"]}
    page = cgap.report(by=["account", "note", "form.Player"], **joins).read_text()
    assert re.search(r"account (person-\w+), by_note \1", page)
    assert "Zebedee" not in page


@pytest.mark.slow
def test_a_second_process_makes_the_same_page_and_a_join_warns_once(pilot, monkeypatch, capfd):
    monkeypatch.setattr("cgap.commands.report._BIG_REPORT", 0)
    page = cgap.report("Ann's pilot", by="arm", join="arms", store=pilot / "store").read_text()
    # The last digits of a CSV depend on the order in which threads add. Vega counts its ids up.
    varying = re.compile(r'href="data:[^"]*"|gradient_\d+')
    assert varying.sub("", page) == varying.sub("", (pilot / "out/report.html").read_text())
    assert all(f'id="{part}"' in page for part in ("difference", "conventions", "real-moves"))
    assert capfd.readouterr().err.count("arms has no row") == 1


def test_the_worker_of_a_users_pool_starts_no_process(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with background_executor(is_big=True) as helper:
        assert helper.submit(os.getpid).result() == os.getpid()


def test_a_sample_has_no_file_that_a_kill_could_leave(pilot, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = cgap.query("select count(*) > 0 from plays", pilot / "store", sample=12)
    assert not list(tmp_path.iterdir())
    assert result.fetchall() == [(True,)]


def test_the_cues_title_is_of_the_actor_with_the_largest_gap():
    shares = {("a", "focus"): 0.02, ("a", "known_safe"): -0.02, ("b", "focus"): 0.01}
    lines = [Line("", who, {"cue": cue, "gap_share": x}) for (who, cue), x in shares.items()]
    assert findings.cue(lines, CUE_COLUMNS).startswith("Of the +1.0 points of b")


@pytest.mark.slow
def test_a_report_on_a_table_has_its_own_file_and_its_code_runs(open_page):
    table = {"p drop": [0.2, 0.6] * 20, "failed": [0, 0, 0, 1] * 10, "who": [*"abcde"] * 8}
    more = {"form.player": "Zebedee", "unit": ["icu"] * 20 + ["ward"] * 20, "hand_size": 1}
    cgap.add(pd.DataFrame(table | more), "handovers")
    decisions = cgap.Decisions("handovers", "p drop", "failed")
    path = cgap.report(decisions=decisions, cluster="who", by=["p drop", "unit", "hand_size"])
    assert path.name == "report-handovers.html"
    page = open_page(path)
    assert assert_code_gives_rows(page) == 5
    assert "Intervals are 95%, over values of who." in page.inner_text("#by-unit")
    assert not re.search(r"\b(move|play|team|deck|game|hint|people)s?\b", page.inner_text("body"))
    unsaid = cgap.report(decisions=decisions, by="form.player").read_text()
    assert "Zebedee" not in unsaid
    assert "until cgap is told who is who" in unsaid and "fewer than three" not in unsaid
    with pytest.raises(cgap.CgapError, match="no dataset 'lader'"):
        cgap.report(["lader"])


@pytest.mark.slow
def test_a_name_like_a_tag_is_text_everywhere(open_page):
    games = [random_game(seed, (TAG, "</script>&amp;"), slips=0.1) for seed in range(4)]
    load(games, f"{TAG}'s", players="agent")
    cgap.explain(0, 3, out="move.html")
    card = cgap.evaluate(dataset=f"{TAG}'s", actor=TAG).card_path
    for path in (cgap.report(), cgap.view_game(0)[0], Path("move.html"), card):
        page = open_page(path)
        assert page.locator("img").count() == 0
        assert TAG in page.inner_text("body"), path
        assert "</script>&amp;" in page.text_content("body")
        assert "&lt;" not in page.text_content("body")


def test_a_small_gap_keeps_its_digits_unless_it_stands_beside_a_large_one():
    small, large, zero = (
        dict(zip(("gap", "ci_low", "ci_high"), values, strict=True))
        for values in ((0.0005, 0.00028, 0.0007), (0.1638, 0.1417, 0.1859), (0, 0, 0))
    )
    assert GAP.texts(small) == ["+0.050", "+0.028 to +0.070"]
    assert GAP.texts(large) == ["+16.4", "+14.2 to +18.6"]
    assert GAP.texts(zero) == ["0.0", "0.0 to 0.0"]

    def drawn(*found):
        spec = dots([Line("", str(n), row) for n, row in enumerate(found)], [GAP], NARROW)
        return [point["value"] for point in spec["layer"][0]["data"]["values"]]

    assert drawn(small, large) == ["+0.1", "+16.4"]
    assert drawn(small, zero) == ["+0.050", "0.000"]


def test_a_bin_is_drawn_by_its_weight():
    bins = [{"mean_p": n / 500, "loss_rate": 0.1, "n_plays": n} for n in (1, 50, 150)]
    chart = curves(PREDICTED, count=PLAYS)
    line, _, marks = chart([Line("", "", row) for row in bins], CALIBRATION_COLUMNS, NARROW)[
        "layer"
    ]
    one, some, most = (point["size"] for point in marks["data"]["values"])
    assert 10 * one < most and one < some < most
    assert [point["x"] for point in line["data"]["values"]] == [0.1, 0.3]
