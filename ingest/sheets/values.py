"""Parse a column of texts as numbers, timestamps or booleans: every cell, or none."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

# These mean "no value" in a column of numbers, dates or booleans, but not in one of text.
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "\u2013", "\u2014", "."}
MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
# Prolific's marks for data that it no longer gives. They mean "no value" among texts too.
PROLIFIC_MISSING = ("CONSENT_REVOKED", "DATA_EXPIRED")
MISSING |= set(map(str.lower, PROLIFIC_MISSING))
SPACES = " \t\n\v\f\r\u00a0\u2002\u2003\u2007\u2009\u202f\u3000\ufeff"
# The apostrophe that keeps a spreadsheet from running text, as in cgap's own CSV.
_GUARD = "^'([-=+@])"
_GAPS = " '\u2019"
# Leading zeros do not match: 007 is an id, and stays text.
_PLAIN = r"^-?(?:0|[1-9]\d*)(?:\{mark}\d+)?(?:[eE][-+]?\d{{1,3}})?$"
_STYLED = (
    r"^[-+]?(?:(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+)(?:\{mark}\d+)?|\{mark}\d+)"
    r"(?:[eE][-+]?\d{{1,3}}|\s?%)?$"
)
_ISO = r"^\d{4}-\d\d-\d\d(?:[T ]\d\d(?::\d\d(?::\d\d(?:[.,]\d+)?)?)?)?$"
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_CLEAR_DATES = (
    "%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y",
    "%b %d, %Y", "%B %d, %Y", "%b %d %Y",
)  # fmt: skip
DATES = {
    "dmy": (*_CLEAR_DATES, "%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"),
    "mdy": (*_CLEAR_DATES, "%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"),
}
# Hours ahead of UTC. CST, IST and BST each stand for several zones, and are left out.
_ZONES = {
    "Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_ZONE = rf"(?:GMT|UTC)?[-+][01]?\d(?::?[0-5]\d)?|{'|'.join(_ZONES)}"
_ZONED = rf"^(?P<local>.*\d:\d\d.*?|[\d-]{{10}}[T ]\d\d) ?(?P<zone>{_ZONE})$"


def tidy(cell: str) -> str:
    cell = cell.strip(SPACES).replace("\u00a0", " ")
    return re.sub(_GUARD, r"\1", cell) if cell.startswith("'") else cell


def tidied(texts: pa.Array) -> pa.Array:
    """`tidy` for a whole column."""
    clean = pc.utf8_trim(texts, SPACES)
    if not pc.all(pc.string_is_ascii(clean)).as_py():
        clean = pc.replace_substring(clean, "\u00a0", " ")
    if pc.any(pc.starts_with(clean, "'")).as_py():
        clean = pc.replace_substring_regex(clean, _GUARD, r"\1")
    return texts if clean.equals(texts) else clean  # An unchanged column is held only once.


def is_missing(texts: pa.Array) -> pa.Array:
    return pc.is_in(pc.ascii_lower(texts), pa.array(MISSING))


def any_match(texts: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def as_booleans(texts: pa.Array) -> pa.Array | None:
    return _read(texts, _booleans)


def as_numbers(texts: pa.Array, mark: str) -> pa.Array | None:
    """Whole numbers if all are written so and fit 64 bits, and else doubles."""
    return _read(texts, partial(_numbers, mark=mark))


def as_timestamps(texts: pa.Array, order: str) -> pa.Array | None:
    return _read(texts, partial(_timestamps, order=order))


def _read(texts: pa.Array, parse: Callable[[pa.Array], pa.Array]) -> pa.Array | None:
    try:
        if len(texts) > 10_000 and _read(texts[:100], parse) is None:
            return None  # Most readings fail at once.
        return parse(pc.if_else(is_missing(texts), None, texts))
    except ValueError:
        return None


def _all_match(texts: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, pattern), min_count=0).as_py())


def _booleans(texts: pa.Array) -> pa.Array:
    if not _all_match(texts, "(?i)^(?:true|false)$"):
        raise ValueError
    return pc.starts_with(pc.ascii_lower(texts), "t")


def _numbers(texts: pa.Array, mark: str) -> pa.Array:
    if not _all_match(texts, _PLAIN.format(mark=mark)):
        grouping = _GAPS + ("," if mark == "." else ".")
        if not pc.all(pc.string_is_ascii(texts)).as_py():
            texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "\u2212", "-")
        # Spreadsheets may write -5 as (5) or 5-.
        if any_match(texts, "[-)]$"):
            texts = pc.replace_substring_regex(texts, r"^\((.+)\)$|^(.+)-$", r"-\1\2")
        if not _all_match(texts, _STYLED.format(mark=mark, grouping=grouping)):
            raise ValueError
        for sign in grouping + "+":
            texts = pc.replace_substring(texts, sign, "")
        texts = pc.replace_substring(texts, "%", "e-2")
    if mark != ".":
        texts = pc.replace_substring(texts, mark, ".")
    try:
        texts[:100].cast(pa.int64())  # A cast is slow to fail on many cells.
        return texts.cast(pa.int64())
    except pa.ArrowInvalid:
        return texts.cast(pa.float64())


def _timestamps(texts: pa.Array, order: str) -> pa.Array:
    if not _all_match(texts, r"\d[-/., ]"):
        raise ValueError
    # MTurk writes Tue Feb 17 09:15:02 PST 2026.
    if any_match(texts, "^[A-Z].. [A-Z]"):
        texts = pc.replace_substring_regex(texts, r"^... (... \d\d) (.+) (\d{4})$", r"\1 \3 \2")
    if not any_match(texts, _ZONED):
        return _local_timestamps(texts, order)
    clocks, zones = pc.extract_regex(texts, _ZONED).flatten()
    zones = zones.dictionary_encode()
    offsets = pa.array(map(_offset, zones.dictionary.to_pylist()), pa.duration("s"))
    local = _local_timestamps(pc.coalesce(clocks, texts), order)
    return pc.subtract(local, offsets.take(zones.indices).fill_null(timedelta()))


def _offset(zone: str) -> timedelta:
    if found := re.search(r"([-+])(\d\d??):?(\d\d)?$", zone):
        return int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return timedelta(hours=_ZONES[zone])


def _local_timestamps(texts: pa.Array, order: str) -> pa.Array:
    texts = pc.replace_substring(texts, "\u202f", " ")  # As browsers put before AM and PM.
    iso = pc.if_else(pc.match_substring_regex(texts, _ISO), texts, None)
    unit = "ns" if any_match(iso, r"[.,]\d{7}") else "us"
    timestamps = pc.replace_substring(iso, ",", ".").cast(pa.timestamp(unit))
    # The first cell still unread gives a format, which then reads all that it can.
    while timestamps.null_count > texts.null_count:
        unread = pc.if_else(timestamps.is_null(), texts, None)
        form = _format_of(unread.drop_null()[0].as_py(), order)
        read = duckdb.FunctionExpression(
            "try_strptime", duckdb.ColumnExpression("cell"), duckdb.ConstantExpression(form)
        )
        found = duckdb.from_arrow(pa.table({"cell": unread})).select(read).to_arrow_table()[0]
        # DuckDB would take 26 for a year of four digits.
        found = pc.if_else(pc.greater(found, datetime(1000, 1, 1)), found, None).combine_chunks()
        if found.null_count == len(found):
            raise ValueError
        timestamps = pc.coalesce(timestamps, found.cast(timestamps.type))
    return timestamps


def _format_of(cell: str, order: str) -> str:
    for clock in _CLOCKS[1:] if ":" in cell else _CLOCKS[:1]:
        for date in DATES[order] if len(cell) <= 40 else ():
            try:
                datetime.strptime(cell, date + clock)
            except ValueError:
                continue
            return date + clock
    raise ValueError(cell)
