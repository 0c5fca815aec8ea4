"""How `cgap add` reads sheets, workbooks, JSON and Parquet."""

import json
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import rows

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


def test_cgaps_own_csv_reads_back_under_any_free_name():
    table = pd.DataFrame({"name": ["-Ann-", "=1"], "x": np.float16([0.5, -1])})
    cgap.add(table, "people")
    cgap.export("people", "people.csv")
    cgap.add("people.csv", "kitagawa")
    assert rows("from kitagawa") == rows("from people") == table.to_dict("records")
