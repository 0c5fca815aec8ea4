"""Who is who, the study file, and what both do to every estimate."""

from pathlib import Path

import pandas as pd
import pytest
from helpers import load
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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("by = ['arm']", "names no dataset"),
        ("dataset = 'a'\npersn = 'x'", "Did you mean person"),
        ("dataset = pilot", "not valid TOML.*line 1"),
        ("dataset = 'a'\n[tables]\nname = 'x'", "double brackets"),
        ("dataset = 'a'\n[[tables]]\nname = 'x'\nby = ['arm']", "`by` must stand above"),
        ("dataset = 'a'\n[exclude]\nperson = 'x'", "`person` must stand above"),
        ("dataset = 'a'\n[[tables]]\nname = 'x'\nkeep = 'best'", '"first" or "last"'),
        ("dataset = 'a'\n[exclude]\nslow = 3", "'slow' must be text"),
    ],
)
def test_a_faulty_study_file_is_explained(text, message):
    Path("s.toml").write_text(text)
    with pytest.raises(cgap.CgapError, match=f"s.toml.*{message}"):
        read_study("s.toml")
