"""Who is who, the study file, and what both do to every estimate."""

import re
from pathlib import Path

import pandas as pd
import pytest
from helpers import assert_code_gives_rows, leading, load
from naive import random_game

import cgap
from cgap.base.study_file import read_study

N_PEOPLE, N_GAMES = 8, 3
ARMS = ("arm = 'a'", "arm = 'b'")
STUDY = """
dataset = "pilot"
person = "participant"
by = ["arm"]

[[tables]]
name = "survey"
on = { player = "PID" }
keep = "last"
order_by = "ended"

[[tables]]
name = "sessions"

[exclude]
"failed the attention check" = "survey.attention != 4"

[host]
games = 4
"""


def games_of(name_of, first_id):
    return [
        random_game(10 * person + n, (name_of(person), "bot"), slips=0.1)
        | {"id": first_id + 10 * person + n}
        for person in range(N_PEOPLE)
        for n in range(N_GAMES)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The same games twice: in `pilot` everyone is "You", and in `named` they have their names."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("participants"))
        patch.setenv("CGAP_STORE", str(folder / "store"))
        load(games_of(lambda _: "You", 100)[::-1], "pilot", agents="bot")
        load(games_of("Zed{}".format, 1000), "named", agents="bot")
        sessions = [
            {"source_id": 100 + 10 * person + n, "participant": f"Zed{person}"}
            for person in range(N_PEOPLE)
            for n in range(N_GAMES)
        ]
        cgap.add(pd.DataFrame(sessions), "sessions")
        # Zed0 fails the check. Zed1 failed it once and took the survey again. Zed8 never played.
        survey = [
            {"PID": f"Zed{n}", "arm": "ab"[n % 2], "attention": 4 if n else 1, "ended": 5}
            | {"trust": ["Disagree", "Strongly agree", "Agree", "Neutral"][n // 2 % 4]}
            for n in range(N_PEOPLE + 1)
        ]
        cgap.add(pd.DataFrame(survey), "once")
        cgap.add(pd.DataFrame([*survey, survey[1] | {"attention": 2, "ended": 3}]), "survey")
        Path("study.toml").write_text(STUDY, encoding="utf-8-sig")
    return folder


@pytest.fixture(autouse=True)
def study(folder, isolated, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(folder / "store"))
    return folder / "study.toml"


def numbers(result, *names):
    return [pytest.approx([row[name] for name in names]) for row in result.to_pylist()]


def test_a_study_gives_what_named_logs_give_without_the_excluded(study):
    found = cgap.gap(study=study)
    wanted = cgap.gap(
        "arm", join="once", on="player=PID", where=["dataset = 'named'", "PID != 'Zed0'"]
    )
    names = ("actor_kind", "arm", "n_plays", "gap", "ci_low", "n_clusters", "note")
    assert [[row[name] for name in names] for row in found.to_pylist()] == numbers(wanted, *names)
    assert found["n_clusters"].to_pylist() == [3, 4, 3, 4]


def test_games_are_numbered_for_each_person_and_their_partner(study):
    found = cgap.gap(["source_id", "game_number"], study=study).to_pylist()
    assert {row["actor_kind"] for row in found} == {"human", "agent"}
    assert all(row["game_number"] == int(row["source_id"]) % 10 + 1 for row in found)


@pytest.mark.slow
def test_where_everyone_is_called_you_there_is_a_question_and_no_p_value():
    halves = "source_id < '140'", "source_id >= '140'"
    own = ["dataset = 'pilot'", "actor = 'human'"]
    found = cgap.compare(*halves, where=own, join="sessions")
    assert found["p_value"].to_pylist() == found["ci_low"].to_pylist() == [None]
    assert "people are called 'You'. Does the column participant name them?" in found.notes[0]
    assert cgap.gap(where=own, join="sessions")["ci_low"].to_pylist() == [None]
    assert cgap.compare(*halves, where=own)["p_value"].to_pylist() == [None]
    told = cgap.compare(*halves, where=own, join="sessions", person="participant")
    assert (told["n_clusters"].to_pylist(), told.notes) == ([N_PEOPLE], [])
    assert cgap.compare(*halves, where=own, cluster="game")["p_value"][0].as_py() > 0
    with pytest.raises(cgap.CgapError, match="cannot tell who is who in pilot"):
        cgap.power("pilot", 5, 4)
    assert "About" in cgap.power("pilot", 30, 2, join="sessions", person="participant").notes[0]


@pytest.mark.slow
def test_one_persons_history_has_an_interval_over_their_games():
    (you,) = cgap.gap(where=["dataset = 'pilot'", "actor = 'human'"]).to_pylist()
    assert (you["n_clusters"], "if they are several" in you["note"]) == (24, True)
    load(
        [random_game(n, ("Ann", "bot"), slips=0.1) | {"id": n} for n in range(12)],
        agents="bot",
        store="own",
    )
    diary = pd.DataFrame({"source_id": range(12), "arm": [*"ab"] * 6})
    cgap.add(diary, "diary", store="own")
    found = cgap.compare(*ARMS, join="diary", where="actor = 'human'", store="own")
    assert (found["note"].to_pylist(), found.notes) == (["jackknife over games"], [])
    assert found["p_value"][0].as_py() > 0


@pytest.mark.slow
def test_the_flow_says_who_is_left_out_and_why(study):
    text = study.read_text("utf-8-sig").replace("[host]", 'practice = "game_number = 1"\n[host]')
    Path("s.toml").write_text(text)
    assert [list(row.values()) for row in cgap.participants(study="s.toml").to_pylist()] == [
        ["Enrolled", 9, 5, 4],
        ["Played no game", 1, 1, 0],
        ["Excluded: failed the attention check", 1, 1, 0],
        ["Excluded: practice", 0, 0, 0],
        ["Analysed", 7, 3, 4],
        ["Analysed, with some games excluded: practice", 7, 3, 4],
        ["Analysed, and finished every game that they began", 7, 3, 4],
    ]
    assert cgap.query("select count(*) from games", study="s.toml").fetchall() == [(14,)]
    Path("s.toml").write_text(text.replace('"last"', '"first"'))
    assert cgap.participants(study="s.toml").to_pylist()[2]["all"] == 2
    Path("s.toml").write_text(text.replace("game_number = 1", "turn = 1"))
    with pytest.raises(cgap.CgapError, match="exclusion 'practice' is not a condition on"):
        cgap.participants(study="s.toml")


@pytest.mark.slow
def test_the_labels_of_a_scale_keep_their_order(study):
    found = cgap.gap("trust", study=study, where="actor = 'human'")
    assert found["trust"].to_pylist() == ["Disagree", "Neutral", "Agree", "Strongly agree"]
    Path("s.toml").write_text(study.read_text("utf-8-sig") + '[levels]\narm = ["b", "a"]')
    assert cgap.gap(study="s.toml")["arm"].to_pylist() == [*"baba"]
    for strata, order in (("trust", found["trust"].to_pylist()), ("arm", ["b", "a"])):
        split = cgap.compare(*ARMS, study="s.toml", strata=strata).comparisons[0]
        assert [row["stratum"] for row in split.strata] == order


@pytest.mark.slow
def test_every_figure_of_a_studys_report_has_its_people_and_games(study, open_page):
    page = open_page(cgap.report(study=study, where="turn > 2", figures="paper"))
    assert page.locator("figure").first.get_attribute("id") == "participants"
    assert "Of 9 participants enrolled, 7 are analysed" in page.inner_text("#participants")
    assert "chosen games counted" in page.inner_text("#study")
    assert "only those that meet --where" in page.inner_text("header")
    assert "Zed" not in page.content() and "(missing)" not in page.content()
    arms, whole = (
        pd.read_csv(next(Path("paper").glob(f"*[0-9]-{n}.csv"))) for n in ("study", "gap")
    )
    assert whole["n_plays"].sum() == arms["n_plays"].sum()
    assert set(whole["unit"]) == {"people"}
    assert assert_code_gives_rows(page, "#participants, #study, #difference, #gap, #discards") == 5


@pytest.mark.slow
def test_a_report_with_a_join_is_about_the_games_that_it_covers(capsys):
    page = leading(by="arm", join="once", on="player=PID")
    assert (page.datasets, page.scope.options) == (["named"], {})
    assert {row["arm"] for row in page.sections[""][0].rows} == {"a", "b"}
    assert "You" not in capsys.readouterr().err


@pytest.mark.slow
def test_a_sheet_of_games_leaves_out_a_dataset_whose_ids_only_coincide(monkeypatch):
    monkeypatch.setenv("CGAP_STORE", "own")
    for name, first, n_games in (("mine", 0, 4), ("second", 4, 2), ("large", 0, 16)):
        ids = range(first, first + n_games)
        load([random_game(n, (f"{name}{n}", "bot")) | {"id": n} for n in ids], name, agents="bot")
    cgap.add(pd.DataFrame({"source_id": range(6), "arm": [*"ab"] * 3}), "arms")
    assert leading(by="arm", join="arms").datasets == ["mine", "second"]
    assert "a" in cgap.gap("arm", join="arms", where="dataset = 'large'")["arm"].to_pylist()


def test_a_plain_report_asks_who_you_is():
    assert "people are called 'You'" in leading(datasets="pilot").scope.unidentified[0]
    assert leading(datasets="named").scope.unidentified == []


@pytest.mark.slow
def test_arms_in_two_datasets_are_both_shown_and_compared():
    arms, difference = leading(by="dataset").sections[""]
    assert re.fullmatch(
        r"The gap of people with agents is (\S+) points for dataset named and \1 for dataset pilot",
        arms.title,
    )
    assert "with no interval until cgap is told who is who" in difference.title
    assert not difference.lacks_intervals
    cgap.add(pd.DataFrame({"dataset": ["named", "pilot"], "wave": [1, 2]}), "waves", replace=True)
    arms, difference = leading(by="wave", join="waves", cluster="game").sections[""]
    assert arms.title.endswith("for wave 2") and ", within chance" in difference.title


@pytest.mark.parametrize("by", ["PID", "participant", "source_id", "survey"])
@pytest.mark.slow
def test_a_column_that_tells_people_apart_is_aliased(study, by):
    page = leading(study=study, by=by, where="participant != 'Zed3'")
    texts = [
        text for item in page.figures for text in (item.code, item.title, *item.files.values())
    ]
    assert "Zed" not in "".join(texts)
    labels = [row[by] for row in page.sections[""][0].rows if row["actor_kind"] == "human"]
    assert labels == sorted(labels) and all(re.match("(person|game)-", label) for label in labels)


def test_names_appear_if_asked_for(study):
    assert leading(study=study, by="PID", names=True).sections[""][0].rows[0]["PID"] == "Zed1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("by = ['arm']", "names no dataset"),
        ("dataset = 'a'\npersn = 'x'", "Did you mean person"),
        ("dataset = pilot", r"not valid TOML.*line 1, column 11\)$"),
        ("dataset = \u201cpilot\u201d", "curly quotes"),
        ("dataset = 'a'\n[tables]\nname = 'x'", "double brackets"),
        ("dataset = 'a'\n[[tables]]\nname = 'x'\nby = ['arm']", "`by` must stand above"),
        ("dataset = 'a'\n[exclude]\nperson = 'x'", "`person` must stand above"),
        ("dataset = 'a'\n[[tables]]\nname = 'x'\nkeep = 'best'", '"first" or "last"'),
        ("dataset = 'a'\n[exclude]\nslow = 3", "'slow' must be text"),
    ],
)
def test_a_faulty_study_file_is_explained(text, message):
    Path("s.toml").write_text(text, "utf-8")
    with pytest.raises(cgap.CgapError, match=f"s.toml.*{message}"):
        read_study("s.toml")
