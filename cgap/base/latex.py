"""Tables in LaTeX. They need only the package booktabs."""

import re
import sys
import textwrap
from collections.abc import Iterator, Sequence

from cgap.base.latex_text import escaped, printed_length

# A list of cells, or a heading that spans the table.
TableRow = Sequence[str] | str

# Widths in points, at \footnotesize.
_DIGIT, _LETTER, _PADDING = 4.4, 4.8, 6
# Of an article's text: its width in points, and how many lines of a table fit under a caption.
_TEXT_WIDTH, _MOST_LINES = 345, 38


def latex_table(
    headers: Sequence[str],
    rows: Sequence[TableRow],
    is_numeric: Sequence[bool],
    *,
    fits_page: bool = False,
) -> str:
    """With `fits_page`, the type is small and text wraps, so that the table is as wide as the text.

    That suits a few chosen columns. A query may have too many for it, and gets natural widths.
    A long table comes in parts, each with the header, between which a page can break.
    """
    head = [escaped(header) for header in headers]
    columns = ["r" if numeric else "l" for numeric in is_numeric]
    text_width = sys.maxsize
    if fits_page:
        cells = [row for row in rows if not isinstance(row, str)]
        head, columns, text_width = _fitted(headers, cells, is_numeric)

    def line(row: TableRow) -> str:
        if isinstance(row, str):
            whole = rf"\multicolumn{{{len(headers)}}}{{@{{}}p{{\linewidth}}@{{}}}}"
            return rf"{whole}{{\bfseries {_breakable(row)}}} \\"
        cells = (
            rf"\raggedright {_breakable(cell)}" if fits_page and not numeric else escaped(cell)
            for cell, numeric in zip(row, is_numeric, strict=True)
        )
        # \raggedright redefines \\.
        return " & ".join(cells) + (r" \tabularnewline" if fits_page else r" \\")

    def tabular(part: Sequence[TableRow]) -> str:
        return "\n".join([
            rf"\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}",
            r"\toprule", " & ".join(head) + r" \\", r"\midrule", *map(line, part), r"\bottomrule",
            r"\end{tabular}",
        ])  # fmt: skip

    table = "\n\\par\\bigskip\\noindent\n".join(map(tabular, _parts(rows, text_width)))
    small = r"\footnotesize\setlength{\tabcolsep}{3pt}\noindent"
    return f"{{{small}\n{table}}}\n" if fits_page else f"{table}\n"


def _parts(rows: Sequence[TableRow], text_width: int) -> Iterator[list[TableRow]]:
    """Each fits a page, and starts with the heading under which its rows stand."""
    part: list[TableRow] = []
    heading: list[TableRow] = []
    n_lines = 0
    for row in rows:
        if isinstance(row, str):
            heading = [row]
            continue
        height = max(len(textwrap.wrap(cell, max(1, int(text_width / _DIGIT)))) for cell in row)
        if part and n_lines + height > _MOST_LINES:
            yield part
            part, n_lines = [], 0
        lead = [text for text in heading if text not in part]
        part += [*lead, row]
        n_lines += len(lead) + max(1, height)
    yield part


def _fitted(
    headers: Sequence[str], rows: Sequence[Sequence[str]], is_numeric: Sequence[bool]
) -> tuple[list[str], list[str], int]:
    """Each column's header and specifier, and the width of text, which has what numbers leave."""
    widths = [
        _width(header, [row[place] for row in rows]) if is_numeric[place] else 0
        for place, header in enumerate(headers)
    ]
    taken = sum(widths) + _PADDING * (len(widths) - 1)
    share = rf"p{{\dimexpr(\linewidth-{taken}pt)/{widths.count(0)}\relax}}"
    head = [
        rf"\parbox[t]{{{width}pt}}{{\raggedleft {text}\strut}}" if width else text
        for text, width in zip(map(_breakable, headers), widths, strict=True)
    ]
    columns = ["r" if width else share for width in widths]
    text_width = (_TEXT_WIDTH - taken) // widths.count(0)
    return [rf"\raggedright {head[0]}", *head[1:]], columns, text_width


def _width(header: str, cells: Sequence[str]) -> int:
    # Signs are wider than digits, and points and spaces narrower.
    cell = max(
        len(c) + 0.7 * len(re.findall("[−+%]", c)) - 0.4 * len(re.findall("[., ()]", c))
        for c in cells
    )
    word = max(map(printed_length, header.split()), default=0)
    return round(max(cell * _DIGIT, word * _LETTER) + 1)


def _breakable(text: str) -> str:
    """A long name may break after any few letters."""
    pieces = re.split(r"(?<=\S{8})(?=\S{4})(?<=[-_/:.])|(?<=[^\s/:._-]{12})(?=\S)", text)
    return r"\allowbreak{}".join(map(escaped, pieces))
