"""Sheets as survey and recruiting sites export them. The files in data/exports are made up."""

import gzip
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT

import cgap
from tests.ingest.test_sheets import as_workbook, column, read

EXPORTS = ROOT / "tests/data/exports"


@pytest.fixture(params=[str, as_workbook], ids=["csv", "xlsx"])
def columns(request):
    """Reads an export in either form."""

    def columns(name):
        rows = read(request.param((EXPORTS / f"{name}.csv").read_text()))
        return {name: [row[name] for row in rows] for name in rows[0]}

    return columns


def test_mturks_rows_end_before_its_last_columns(columns):
    table = columns("mturk_short_rows")
    assert len(table) == 8
    assert table["Answer.arm"] == ["control", "treatment", "control"]
    assert table["Approve"] == table["Reject"] == [None] * 3
    assert table["SubmitTime"][0] == datetime(2026, 2, 17, 17, 15, 2)


def test_rows_may_end_early_at_different_places(capsys):
    found = read("a,b,c,d\nx,1\ny,2,ok\nz,3,,late\n")
    assert [(row["c"], row["d"]) for row in found] == [(None, None), ("ok", None), (None, "late")]
    assert "most rows end early; their missing cells are NULL (c, d)" in capsys.readouterr().err


def test_a_title_wider_than_its_table_is_not_the_header_of_short_rows():
    sheet = "Pilot, second run, February\nname,age\nann,31\nbo,22\n"
    with pytest.raises(cgap.CgapError, match=r"line 1 .* or the shorter line 2 .*--header-line"):
        read(sheet)
    assert read(sheet, header_line=2)[0] == {"name": "ann", "age": 31}
    assert len(read(sheet, header_line=1)) == 3


def test_a_repeated_name_gets_a_number(columns, capsys):
    table = columns("same_name_twice")
    assert list(table) == ["ResponseId", "player", "Q1", "Q2a", "Q2a_2"]
    assert (table["Q2a"][0], table["Q2a_2"]) == ("clear hints", [3, 1, 7])
    assert "column 5 repeats the name Q2a, so it is named Q2a_2" in capsys.readouterr().err


def test_a_new_name_is_a_free_one_and_options_know_it():
    assert read("q,Q,q_2,q\n1,2,3,4\n", text=["q_3"]) == [{"q": 1, "Q_3": "2", "q_2": 3, "q_4": 4}]
    assert cgap.add(pd.DataFrame({"x": [1], "X": [2]}), "t").column_names == ["x", "X_2"]


def test_a_column_added_to_a_qualtrics_export_does_not_make_its_labels_data():
    sheet = 'Q1,note\nYour age,x\n"{""ImportId"":""QID1""}",x\n31,x\n'
    assert read(sheet) == [{"Q1": 31, "note": "x"}]


def test_surveymonkeys_columns_are_named_from_both_headers(columns):
    table = columns("surveymonkey_two_headers")
    assert list(table.items())[3:] == [
        ("Your player name", ["p01", "p02", "p03"]),
        ("Rate your partner - Skill", [4, 2, 5]),
        ("Rate your partner - Trust", [5, 1, 4]),
        ("Rate your partner - Fun", [3, 4, 4]),
        ("Which games do you know? - Hanabi", ["Hanabi", None, "Hanabi"]),
        ("Which games do you know? - Bridge", [None, "Bridge", "Bridge"]),
    ]


@pytest.mark.parametrize(
    "second", [",Open-Ended Response,Response\n", ",Response,Response\n", ",,\n", ""]
)
def test_surveymonkey_without_a_matrix_has_only_its_respondents(second):
    assert read(f"Respondent ID,Name,Fun\n{second}11,ann,yes\n12,bo,no\n") == [
        {"Respondent ID": 11, "Name": "ann", "Fun": "yes"},
        {"Respondent ID": 12, "Name": "bo", "Fun": "no"},
    ]


def test_what_prolific_withholds_is_null(columns, capsys):
    table = columns("prolific_withheld")
    assert (table["Age"], table["Sex"]) == ([25, None, 41, 33], ["Female", None, "Male", "Female"])
    assert "column Age: 'CONSENT_REVOKED' is read as NULL" in capsys.readouterr().err
    assert read(column("DATA_EXPIRED", 3))[0]["x"] is None
    assert read(column("DATA_EXPIRED", 3), text=["x"])[0]["x"] == "DATA_EXPIRED"


def test_google_forms_times_are_read_in_utc(columns):
    clocks = [(5, 15, 2), (6, 41, 40), (9, 2, 11)]
    assert columns("forms_gmt_offset")["Timestamp"] == [datetime(2026, 2, 17, *c) for c in clocks]


@pytest.mark.parametrize(
    "text",
    [
        "2026/02/17 5:30:00 pm GMT+5:30",
        "2026/02/17 8:30:00\u202fAM GMT-3:30",
        "2026/02/18 1:00:00 AM GMT+13",
        "2026/02/17 12:00:00 PM GMT",
        "2026/02/17 7:00:00 AM EST",
        "17.02.2026 14:00 CEST",
        "2026-02-17 12:00:00 UTC",
        "2026-02-17 17:45:00 +0545",
        "2026-02-17T12:00:00.000Z",
        "2026-02-17T04-08",
        "Tue Feb 17 05:00:00 PDT 2026",
    ],
)
def test_a_time_in_any_zone_is_read_in_utc(text):
    found = [row["x"] for row in read(column(text, "", "2026-03-01 10:00"))]
    assert found == [datetime(2026, 2, 17, 12), None, datetime(2026, 3, 1, 10)]


def test_a_zone_with_several_meanings_stays_text_and_is_named(capsys):
    assert read(column("2026/02/17 9:15:02 AM CST"))[0]["x"] == "2026/02/17 9:15:02 AM CST"
    assert "time zone that cgap does not know" in capsys.readouterr().err
    read(column("came at 9:15", "late"))
    assert not capsys.readouterr().err


@pytest.mark.parametrize("version", [114, 118])
def test_a_stata_file_gives_its_rows_with_codes_for_labels(version):
    frame = pd.DataFrame({"player": ["p1", ""], "age": [34, None], "arm": [1, 2]})
    frame.to_stata("t.dta", write_index=False, version=version, value_labels={"arm": {1: "one"}})
    assert cgap.add("t.dta", "t").to_pydict() == {
        "player": ["p1", None],
        "age": [34, None],
        "arm": [1, 2],
    }
    Path("t.dta").write_bytes(Path("t.dta").read_bytes()[:200])
    with pytest.raises(cgap.CgapError, match="not a Stata file, or is damaged"):
        cgap.add("t.dta", "cut")


@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize(
    "content", [b"$FL2@(#) SPSS DATA FILE\2\0\0\0\3\0\0\0\xe9", gzip.compress(b"a,b\n", mtime=0)]
)
def test_another_binary_file_is_refused_as_not_text(content, encoding):
    Path("t.sav").write_bytes(content)
    with pytest.raises(cgap.CgapError, match="it is not text"):
        cgap.add("t.sav", "t", encoding=encoding)


@pytest.mark.parametrize(
    ("content", "is_open"),
    [
        ("ann,control\nbo,placebo\ncy,full\n", True),
        ("player,arm\nbo,placebo\ncy,full\n", False),
        ("name,arm\nbo,full\ncy,full\n", False),
        ("name,age\nbo,31\ncy,22\n", False),
    ],
)
def test_a_header_that_may_be_data_is_named(content, is_open, capsys):
    assert len(read(content)) == 2
    assert ("as the header; if it is data, give --no-header" in capsys.readouterr().err) == is_open
