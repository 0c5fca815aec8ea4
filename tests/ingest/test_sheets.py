"""How `cgap add` reads sheets, workbooks, JSON and Parquet."""

import csv
import io
import json
from datetime import date, datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import rows, run

import cgap
from cgap.ingest.sheets.layout import SheetOptions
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


def read(content, **options):
    Path("table").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(Path("table"), SheetOptions(**options), None, None).to_pylist()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        f"```csv\n{CLEAN}```\n",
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
    ids=range(12),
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
        ("a,b\n1,2\n3\n4,5\n", "line 3 has 1 cell,"),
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
    cgap.export("people", "people.csv", columns=["name", "x"])
    cgap.add("people.csv", "kitagawa")
    assert rows("from kitagawa") == rows("from people") == table.to_dict("records")


def as_workbook(content):
    """The same cells, all typed as text."""
    workbook = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(content)):
        workbook.active.append(row)
    workbook.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture(params=[str, as_workbook], ids=["csv", "xlsx"])
def cells(request):
    """Reads a sheet in either form, and gives its rows as lists."""
    return lambda content, **options: [
        list(row.values()) for row in read(request.param(content), **options)
    ]


def column(*texts):
    return "player,x\n" + "".join(f'p{n},"{text}"\n' for n, text in enumerate(texts))


QUESTIONS = 'Your account,Your age,"Rate the partner,\n\nfrom 1 to ""5"""\n'
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3)) + "\n"


@pytest.mark.parametrize("labels", [QUESTIONS + IMPORT_IDS, QUESTIONS, IMPORT_IDS], ids=range(3))
def test_a_qualtrics_export_loses_its_labels_and_no_answer(labels, cells, capsys):
    export = f"player,age,Q1\n{labels}p0,31,4\np1,22,5\n"
    assert cells(export) == [["p0", 31, 4], ["p1", 22, 5]]
    assert "left out line 2" in capsys.readouterr().err
    if IMPORT_IDS in labels:
        assert cells(export * 2) == cells(export) * 2


def test_qualtrics_is_known_by_its_own_columns_and_its_commas_make_lists(cells):
    heading = "StartDate,ResponseId,used\nStart Date,Response ID,Hints\n"
    assert cells(heading) == []
    assert cells(heading + '2026-02-13 10:00:00,R_1,"1,2"\n') == [
        [datetime(2026, 2, 13, 10), "R_1", "1,2"]
    ]


@pytest.mark.parametrize(
    ("one", "other", "number"),
    [("1.10", "1.1", 1.1), ("12e4", "120000", 120000), ("1,10", "1,1", 1.1), ("3,0", "3", 3)],
)
def test_cells_that_may_or_may_not_be_one_number_are_named(one, other, number, cells):
    sheet = column(one, "7", other)
    words = f"line 2 and line 4, column x: '{one}' and '{other}'.*--number x or --text x"
    with pytest.raises(cgap.CgapError, match=words):
        cells(sheet)
    assert [x for _, x in cells(sheet, text=["x"])] == [one, "7", other]
    assert [x for _, x in cells(sheet, number=["x"])] == [number, 7, number]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["2", "2.0"], [2, 2]),
        (["1.5", "1.50", "1.05"], [1.5, 1.5, 1.05]),
        (["50%", "0.5"], [0.5, 0.5]),
        (["2026-02-13", "13.02.2026"], [date(2026, 2, 13)] * 2),
        (["2026-02-13T10:00+01:00", "2026-02-13 09:00"], [datetime(2026, 2, 13, 9)] * 2),
        (["true", "TRUE"], [True, True]),
        (["a", "a "], ["a", "a"]),
        (["NA", "-", "1"], [None, None, 1]),
    ],
)
def test_two_spellings_of_one_value_are_read_as_it_and_named(texts, values, cells, capsys):
    assert [x for _, x in cells(column(*texts))] == values
    assert f"{texts[0]!r} and {texts[1]!r} are read as" in capsys.readouterr().err


@pytest.mark.parametrize(
    "texts",
    [
        ["9007199254740993", "9007199254740992", "0.5"],
        ["18446744073709551616", "18446744073709551617"],
        ["0.10000000000000000001", "0.10000000000000000002"],
        ["1e999", "2e999"],
        ["1e-999", "0"],
        ["2026-02-30", "2026-03-02"],
        ["30/02/2026", "02/03/2026"],
        ["None", "1", "5"],
    ],
)
def test_cells_that_no_number_or_date_keeps_apart_stay_text(texts, cells):
    assert [x for _, x in cells(column(*texts))] == texts


def test_a_word_that_keeps_numbers_as_text_is_named(capsys):
    read(column(1, "None", 5))
    assert "column x: 'None' is not a number" in capsys.readouterr().err


@pytest.mark.parametrize("content", ['// today\n[{"a": 1}]', "5"])
def test_a_json_file_is_never_read_as_a_sheet(content):
    Path("t.json").write_text(content)
    with pytest.raises(cgap.CgapError, match="JSON"):
        cgap.add("t.json", "t")


def test_long_whole_numbers_and_fine_times_stay_exact(cells):
    assert [x for _, x in cells(column(2**53, 2**53 + 1))] == [2**53, 2**53 + 1]
    (_, one), (_, other) = cells(column(*(f"2026-02-13 10:00:00.0000001{n}" for n in (1, 2))))
    assert one < other


@pytest.mark.parametrize(
    ("content", "expected", "note"),
    [
        ("player,t,s\n,-,\np0,12,4\np1,30,5\n", [["p0", 12, 4], ["p1", 30, 5]], "line 2 ('-')"),
        ("a,b\n(id),[s]\nx,1\n", [["x", 1]], "as units"),
        ("a,b\n,None\nx,1\n", [[None, "None"], ["x", "1"]], ""),
        ("a,b\nx,1\na,b\ny,2\n", [["x", 1], ["y", 2]], "left out line 3 as a repeat"),
        ("a,b\nx,1\ny,2\nTotal,3\n", [["x", 1], ["y", 2]], "left out line 4"),
        ("a,b\nx,1\ntotal,9\n", [["x", 1], ["total", 9]], "kept line 3"),
        ("a,b\ntotal,1\ntotal,1\n", [["total", 1]] * 2, "kept line 3"),
        ("remark\nfine\nslow;late\n", [["fine"], ["slow;late"]], "took line 1 ('remark') as the"),
        (
            "remark\nslow|late\nremark\na|b\ntotal\n",
            [["slow|late"], ["remark"], ["a|b"], ["total"]],
            "",
        ),
    ],
)
def test_a_row_is_data_or_is_named_as_left_out(content, expected, note, cells, capsys):
    assert cells(content) == expected
    said = capsys.readouterr().err
    assert note in said if note else not said


def test_all_below_a_stated_header_is_data(cells):
    assert cells("a,b\n,s\na,b\nTotal,\n", header_line=1) == [
        [None, "s"],
        ["a", "b"],
        ["Total", None],
    ]
    assert read("dose\n1,5\n2,25\n") == [{"dose": 1.5}, {"dose": 2.25}]


@pytest.mark.parametrize("content", ["p0,12\np1,30\n", "p0,a\np1,b\n", "ann,old\nbo,old\n"])
def test_a_file_with_no_header_is_refused_until_that_is_said(content, cells):
    with pytest.raises(cgap.CgapError, match=r"line 1 .* no header.*--no-header"):
        cells(content)
    assert len(cells(content, no_header=True)) == 2
    assert len(cells(content, header_line=1)) == 1
    with pytest.raises(cgap.CgapError, match="2 columns, but --columns names 1"):
        cells(content, columns=["player"])


def test_columns_can_be_named_by_the_user_or_by_numbers():
    Path("t.csv").write_text("7,12\n8,30\n")
    run("add", "t.csv", "--as", "t", "--columns", "player,time")
    assert rows("from t") == [{"player": "7", "time": 12}, {"player": "8", "time": 30}]
    for header in ("player,5,10,20", "who,1,2,3", ",0,1,5"):
        assert len(read(f"{header}\nann,4,4,4\n")) == 1


@pytest.mark.parametrize(
    ("last", "options", "words"),
    [
        ("z", {}, "line 8 has 1 cell,"),
        ("z,1,2", {}, "line 8 has 3 cells"),
        ('z,"1\nw,2\nv,"3', {}, "line 8: the quote"),
        ("z,01/02/2026", {}, "line 8, column b: '01/02/2026'"),
        ("z,x", {"number": ["b"]}, "line 8, column b: 'x'"),
    ],
)
def test_lines_are_counted_past_empty_lines_and_cells_of_several(last, options, words):
    with pytest.raises(cgap.CgapError, match=words):
        read(f'Title\na,b\n"x\r\ny",\n\n \nq,NA,,\n{last}\n', **options)


def test_uneven_rows_keep_their_order_and_quotes_may_follow_spaces():
    sheet = 'a,b\n1,x,\n\n2, "y, ""z"""\n3,"u, ""v""",,\n4,w\n5,5" disk\n'
    assert [tuple(row.values()) for row in read(sheet)] == [
        (1, "x"), (2, 'y, "z"'), (3, 'u, "v"'), (4, "w"), (5, '5" disk'),
    ]  # fmt: skip


def test_a_column_is_judged_whole():
    assert [row["x"] for row in read(column("", "", 1, 1, 2.5, 1))] == [None, None, 1, 1, 2.5, 1]
    assert read(column(1, 2, 3, 4, "x"))[0]["x"] == "1"
    assert read(column("1/2/26", "", "2/13/2026"))[0]["x"] == date(2026, 1, 2)
    with pytest.raises(cgap.CgapError, match="line 3 and line 6"):
        read(column("", "1.1", 2, 2, "1.10"))
