"""`cgap add`, joins, other domains, and output formats."""

import json
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import load, rows, run, tuples, value
from naive import random_game

import cgap
from cgap.ingest.sheets.cells import Conventions
from cgap.ingest.sheets.user_tables import read_table

CLEAN = """code,dose,day,ok,note
007,1.5,2026-02-13,true,é
012,-1200.25,2026-03-01,false,"a, b"
013,,,,NA
"""
EXPECTED = [
    {"code": "007", "dose": 1.5, "day": date(2026, 2, 13), "ok": True, "note": "é"},
    {"code": "012", "dose": -1200.25, "day": date(2026, 3, 1), "ok": False, "note": "a, b"},
    {"code": "013", "dose": None, "day": None, "ok": None, "note": "NA"},
]


def read(content, **conventions):
    Path("table").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(Path("table"), Conventions(**conventions), None, None).to_pylist()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        "Pilot study\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
        "Pilot study,,,,\nexported today,,,,\n" + CLEAN,
        "".join(f",{line},\n" for line in ["Title,,,,", *CLEAN.splitlines()]),
        "sep=;\ncode;dose;day;ok;note\n007;1,5;13.02.2026;TRUE;é\n"
        "012;-1.200,25;01.03.2026;FALSE;a, b\n013;NA;;;NA\n",
        "code\tdose\tday\tok\tnote\n007\t 1.5 \t2/13/2026\tTrue\té\n"
        "012\t\u22121,200.25\t3/1/2026\tFalse\ta, b\n013\t-\t\t\tNA",
        "code|dose|day|ok|note\n007|1,5|13/02/2026|true|é\n012|-1 200,25|01/03/2026|false|a, b\n"
        "013||||NA\n",
        CLEAN.replace("note\n", "note\n,(mg),,,\n").replace("-1200.25", "(1200.25)") + "Total,1,,,",
        CLEAN.replace("013,,", "013,#DIV/0!,").replace("1.5", "\uff11.5").replace(", ", ",\u00a0"),
    ],
    ids=range(11),
)
def test_a_sheet_as_people_save_it_gives_the_clean_table(content):
    assert read(content) == EXPECTED


def test_a_workbook_gives_the_clean_table():
    workbook = openpyxl.Workbook()
    for row in (["Pilot study"], [], list(EXPECTED[0]), *(list(row.values()) for row in EXPECTED)):
        workbook.active.append(row)
    workbook.active["A4"], workbook.active["A4"].number_format = 7, "000"
    workbook.create_sheet("empty").append(["Read me"])
    workbook.save("book.xlsx")
    assert read(Path("book.xlsx").read_bytes()) == EXPECTED
    workbook["empty"].append(["a", "b"])
    workbook.save("book.xlsx")
    with pytest.raises(cgap.CgapError, match="--sheet: Sheet, empty"):
        cgap.add("book.xlsx", "book")


@pytest.mark.parametrize(
    ("content", "words", "option", "settled"),
    [
        ("a;b\nx;1,234\n", "line 2, column b: '1,234'.*--decimal", {"decimal": ","}, 1.234),
        ("a;b\nx;1.234\n", "--decimal", {"decimal": ","}, 1234),
        ("a,b\nx,01/02/2026\n", "--date-order", {"date_order": "mdy"}, date(2026, 1, 2)),
        ("a,b\nx,01/02/2026\n", "--text", {"text": ["B"]}, "01/02/2026"),
    ],
)
def test_an_ambiguous_sheet_names_the_cause_and_the_cure(content, words, option, settled):
    with pytest.raises(cgap.CgapError, match=words):
        read(content)
    assert read(content, **option)[0]["b"] == settled


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a,b\n1,2\n3\n4,5\n", "line 3 has 1 cells"),
        ('a,b\n1,"2\n', "never closed"),
        ("", "empty"),
        (b"a\n\xe9\n", "--encoding"),
    ],
)
def test_a_broken_sheet_is_refused(content, words):
    with pytest.raises(cgap.CgapError, match=words):
        read(content)


def test_json_parquet_and_data_frames_load_and_a_taken_name_is_refused():
    records = [{"id": "007", "x": 1.5}, {"id": "8", "x": None}]
    for text in (
        json.dumps(records),
        "\n".join(map(json.dumps, records)),
        json.dumps({"n": 2, "rows": records}),
    ):
        assert read(text) == records
    pd.DataFrame(records).to_parquet("t.parquet")
    cgap.add("t.parquet", "from_file")
    cgap.add(pd.DataFrame(records).set_index("id"), "From_Frame")
    assert rows("from from_file") == rows("from from_frame") == records
    for name in ("plays", "gap_by", "from_file", "select", "a b"):
        with pytest.raises(cgap.CgapError, match="name"):
            cgap.add("t.parquet", name)
    cgap.add(pd.DataFrame({"y": [1]}), "from_file", replace=True)
    assert rows("from from_file") == [{"y": 1}]


@pytest.fixture
def pilot():
    load([random_game(seed, slips=0.1) for seed in range(24)], "pilot", players="human")
    Path("arms.csv").write_text(
        "Source_ID,arm,score\n" + "".join(f"{n},{'ab'[n % 2]},1\n" for n in range(22))
    )
    cgap.add("arms.csv", "arms")


def test_a_joined_column_groups_the_gap_in_the_command_in_sql_and_in_ibis(pilot):
    joined = "from plays join games using (game_id) left join arms using (source_id)"
    expected = dict(tuples(f"select arm, avg(p_loss - is_loss::int) {joined} group by 1"))
    found = json.loads(run("gap", "--join", "arms", "--by", "arms.arm", "--format", "json").stdout)
    assert {row["arm"]: row["gap"] for row in found} == pytest.approx(expected)
    assert cgap.gap(["arms.score"], join="arms")["arms.score"].to_pylist() == [1, None]
    backend = cgap.ibis()
    assert (
        backend.table("games")
        .join(backend.table("arms"), {"source_id": "Source_ID"}.items())
        .count()
        .execute()
        == 22
    )


def test_a_join_that_would_double_or_miss_every_play_is_refused(pilot):
    cgap.add(pd.DataFrame({"source_id": ["1", "1"], "arm": ["a", "b"]}), "twice")
    cgap.add(pd.DataFrame({"game": ["1"], "arm": ["a"]}), "unkeyed")
    for name, on, words in (
        ("twice", (), "several rows"),
        ("unkeyed", (), "--on"),
        ("unkeyed", ["player=game"], "no row"),
    ):
        with pytest.raises(cgap.CgapError, match=words):
            cgap.gap(["arm"], join=name, on=on)
    assert len(cgap.gap(["arm"], join="unkeyed", on=["source_id=game"])) == 2


def test_the_gap_of_another_domain(open_page):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"p drop": rng.uniform(0.2, 0.8, 600), "who": rng.integers(30, size=600), "gap": "<i>x"}
    )
    table["dropped"] = rng.random(600) < table["p drop"] - 0.15
    cgap.add(table, "handovers")
    decisions = cgap.Decisions("handovers", "p drop", "dropped")
    (found,) = cgap.gap(decisions=decisions, cluster="who").to_pylist()
    assert found["gap"] == pytest.approx((table["p drop"] - table["dropped"]).mean())
    assert (found["n_clusters"], found["ci_low"] < 0.15 < found["ci_high"]) == (30, True)
    page = open_page(cgap.report(decisions=decisions, cluster="who", by=["gap"]))
    assert f"{100 * found['gap']:+.1f} pp" in page.inner_text("header")
    assert "<i>x" in page.inner_text("#by-gap")


def test_decisions_that_cannot_be_counted_are_refused_by_row():
    Path("d.csv").write_text("p,y,who\n0.5,1,a\n1.2,0,a\n,0,a\n0.5,2,a\n0.5,0,\nNaN,1,a\n")
    cgap.add("d.csv", "d")
    message = run(
        "gap", "--table", "d", "--predicted", "p", "--outcome", "y", "--cluster", "who", status=1
    ).stderr
    for words in (
        "5 rows",
        "row 2: p is '1.2'",
        "row 3: p is missing",
        "row 4: y is '2'",
        "row 5: who is missing",
    ):
        assert words in message


def test_text_stays_text_in_every_format():
    cgap.add(pd.DataFrame({"=name": ["=1+1", "007", "a|b_\x1b[2J"], "x": [-1.5, 2, None]}), "t")
    shown = {
        form: run("sql", "from t", "--format", form).stdout
        for form in ("csv", "json", "table", "markdown", "latex")
    }
    assert shown["csv"].startswith("'=name,x\n'=1+1,-1.5\n007,2.0\n")
    assert json.loads(shown["json"])[0] == {"=name": "=1+1", "x": -1.5}
    assert "007" in shown["table"]
    assert "\x1b" not in shown["table"]
    assert r"a\|b" in shown["markdown"]
    assert r"b\_" in shown["latex"]
    cgap.export("t", "t.csv")
    assert Path("t.csv").read_text() == shown["csv"]


def test_a_failed_query_leaves_the_earlier_output_alone():
    cgap.add(pd.DataFrame({"x": [1]}), "t")
    run("sql", "--out", "result.csv", input="from t;")
    assert "nowhere" in run("sql", "from nowhere", "--out", "result.csv", status=1).stderr
    assert Path("result.csv").read_text() == "x\n1\n"
    assert value("select count(*) from t") == 1


@pytest.mark.parametrize(
    "title", ["Conditions, pilot study", "Study:,Pilot 2,", "Pilot study,,2026-02-13", "Pilot"]
)
def test_a_title_of_several_cells_is_no_header_and_a_sparse_row_is_data(title):
    assert read(f"{title}\nname,age,note\npilot,,\n2,31,x\n") == [
        {"name": "pilot", "age": None, "note": None},
        {"name": "2", "age": 31, "note": "x"},
    ]


def test_a_title_as_wide_as_the_table_is_told_by_a_known_column_or_by_the_user():
    assert read("Conditions, pilot\nsource_id,arm\n1,A\n") == [{"source_id": "1", "arm": "A"}]
    assert read("Conditions, pilot\nid,arm\ntotal,A\n", header_line=2)[0]["id"] == "total"


def test_a_list_in_one_column_does_not_change_the_numbers_in_another():
    assert read('a,b,c\n"0,1",12.345,0.5\n') == [{"a": "0,1", "b": 12.345, "c": 0.5}]
    with pytest.raises(cgap.CgapError, match="--decimal"):
        read('a,b\n"0,1",12.345\n')


def test_a_workbooks_numbers_merged_cells_and_formulas():
    sheet = (workbook := openpyxl.Workbook()).active
    for row in (["arm", "rounds", "seconds"], ["a", "1,2", 12.345], [None, "3", 8.125]):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    workbook.save("book.xlsx")
    found = read(Path("book.xlsx").read_bytes())
    assert [(row["arm"], row["seconds"]) for row in found] == [("a", 12.345), ("a", 8.125)]
    sheet["C3"] = "=C2*2"
    workbook.save("book.xlsx")
    with pytest.raises(cgap.CgapError, match="formula in C3"):
        read(Path("book.xlsx").read_bytes())


def test_a_join_on_a_source_id_that_several_games_have_is_refused(pilot):
    load([random_game(99) | {"id": 1}], "pilot", players="human")
    with pytest.raises(cgap.CgapError, match="several games of pilot"):
        cgap.gap(["arm"], join="arms")


def test_cgaps_own_csv_reads_back_under_any_free_name():
    table = pd.DataFrame({"name": ["-Ann-", "=1"], "x": np.float16([0.5, -1])})
    cgap.add(table, "people")
    cgap.export("people", "people.csv")
    cgap.add("people.csv", "kitagawa")
    assert rows("from kitagawa") == rows("from people") == table.to_dict("records")
