"""Read texts as numbers, moments or truths: all of them, or not at all."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import TypeAlias

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

# These mean "no value" in a column of numbers, dates or truths. In one of text they are text.
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-", "\u2013", "\u2014", "."}
MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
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
_ISO = r"^\d{4}-\d\d-\d\d(?:[T ]\d\d(?::\d\d(?::\d\d(?:[.,]\d+)?)?)?(?: ?(?:Z|[-+]\d[\d:]+))?)?$"
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
_CLEAR_DATES = (
    "%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y",
    "%b %d, %Y", "%B %d, %Y", "%b %d %Y",
)  # fmt: skip
DATES = {
    "dmy": (*_CLEAR_DATES, "%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"),
    "mdy": (*_CLEAR_DATES, "%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"),
}

Texts: TypeAlias = pa.Array | pa.ChunkedArray


def tidy(cell: str) -> str:
    cell = cell.strip(SPACES).replace("\u00a0", " ")
    return re.sub(_GUARD, r"\1", cell) if cell.startswith("'") else cell


def tidied(texts: Texts) -> Texts:
    """`tidy` for a whole column."""
    tidy = pc.utf8_trim(texts, SPACES)
    if not pc.all(pc.string_is_ascii(tidy)).as_py():
        tidy = pc.replace_substring(tidy, "\u00a0", " ")
    if pc.any(pc.starts_with(tidy, "'")).as_py():
        tidy = pc.replace_substring_regex(tidy, _GUARD, r"\1")
    return texts if tidy.equals(texts) else tidy


def is_missing(texts: Texts) -> Texts:
    return pc.is_in(pc.ascii_lower(texts), pa.array(MISSING))


def any_match(texts: Texts, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def as_truths(texts: pa.ChunkedArray) -> pa.ChunkedArray | None:
    return _read(texts, _truths)


def as_numbers(texts: pa.ChunkedArray, mark: str) -> pa.ChunkedArray | None:
    """Whole numbers if all are written so and fit 64 bits, and else doubles."""
    return _read(texts, partial(_numbers, mark=mark))


def as_moments(texts: pa.ChunkedArray, order: str) -> pa.ChunkedArray | None:
    return _read(texts, partial(_moments, order=order))


def _read(texts: pa.ChunkedArray, parse: Callable[[pa.Array], pa.Array]) -> pa.ChunkedArray | None:
    parts = []
    try:
        for chunk in texts.chunks:
            present = pc.if_else(is_missing(chunk), None, chunk)
            if len(present) > 10_000:
                parse(present[:100])  # Most readings fail at once.
            parts.append(parse(present))
        kinds = {part.type for part in parts}
        widest = next((kind for kind in (pa.float64(), pa.timestamp("ns")) if kind in kinds), None)
        return pa.chunked_array(
            [part.cast(widest or part.type, safe=widest != pa.float64()) for part in parts]
        )
    except ValueError:
        return None


def _all_match(texts: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, pattern), min_count=0).as_py())


def _truths(texts: pa.Array) -> pa.Array:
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


def _moments(texts: pa.Array, order: str) -> pa.Array:
    if not _all_match(texts, r"\d[-/., ]"):
        raise ValueError
    is_iso = pc.match_substring_regex(texts, _ISO)
    moments = _iso_moments(pc.if_else(is_iso, texts, None))
    # The first cell still unread gives a format, which then reads all that it can.
    while moments.null_count > texts.null_count:
        unread = pc.if_else(moments.is_null(), texts, None)
        form = _format_of(unread.drop_null()[0].as_py(), order)
        read = duckdb.FunctionExpression(
            "try_strptime", duckdb.ColumnExpression("cell"), duckdb.ConstantExpression(form)
        )
        found = duckdb.from_arrow(pa.table({"cell": unread})).select(read).to_arrow_table()[0]
        # DuckDB would take 26 for a year of four digits.
        found = pc.if_else(pc.greater(found, datetime(1000, 1, 1)), found, None).combine_chunks()
        if found.null_count == len(found):
            raise ValueError
        moments = pc.coalesce(moments, found.cast(moments.type))
    return moments


def _iso_moments(texts: pa.Array) -> pa.Array:
    try:
        return texts.cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        unit = "ns" if any_match(texts, r"[.,]\d{7}") else "us"
    for written, plain in ((",", "."), (" +", "+"), (" -", "-"), (" Z", "Z")):
        texts = pc.replace_substring(texts, written, plain)
    has_zone = pc.match_substring_regex(texts, "^.{11}.*[-+Z]")
    zoned = pc.if_else(has_zone, texts, None).cast(pa.timestamp(unit, "UTC"))
    local = pc.if_else(has_zone, None, texts).cast(pa.timestamp(unit))
    return pc.coalesce(local, zoned.cast(local.type))


def _format_of(cell: str, order: str) -> str:
    for clock in _CLOCKS[1:] if ":" in cell else _CLOCKS[:1]:
        for date in DATES[order] if len(cell) <= 40 else ():
            try:
                datetime.strptime(cell, date + clock)
            except ValueError:
                continue
            return date + clock
    raise ValueError(cell)
