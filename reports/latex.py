"""Tables for a paper. They fit an article's text width, and need only the package booktabs."""

import re
from collections.abc import Sequence
from itertools import groupby

from cgap.reports.lines import Column, Line
from cgap.reports.matrices import Matrix
from cgap.reports.numbers import TEXT

# In points, at \footnotesize.
_DIGIT, _LETTER, _PADDING = 4.4, 4.8, 6
_ESCAPES = {ord(char): f"\\{char}" for char in "&%$#_{}"} | {
    ord(char): command
    for char, command in {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
        "−": "$-$", "–": "--", "²": "$^2$", "×": r"$\times$", "χ": r"$\chi$", "η": r"$\eta$",
    }.items()
} | dict.fromkeys(range(32), " ")  # fmt: skip


def latex_table(lines: Sequence[Line], columns: Sequence[Column]) -> str:
    cells = [[column.told(line.row).replace(" to ", ", ") for column in columns] for line in lines]
    cells = [
        [
            str(line.row[c.name] or "") if c.unit == TEXT else cell
            for c, cell in zip(columns, row, strict=True)
        ]
        for line, row in zip(lines, cells, strict=True)
    ]
    headers = [c.title + " and 95% interval" * (c.interval is not None) for c in columns]
    widths = [
        None if column.unit == TEXT else _width(header, [row[place] for row in cells])
        for place, (column, header) in enumerate(zip(columns, headers, strict=True))
    ]
    body = []
    for heading, group in groupby(zip(lines, cells, strict=True), lambda pair: pair[0].heading):
        if heading:
            whole = rf"\multicolumn{{{len(columns) + 1}}}{{@{{}}p{{\linewidth}}@{{}}}}"
            body.append(rf"{whole}{{\bfseries {_text(heading)}}} \\")
        body += [_row([line.label, *row], widths) for line, row in group]
    return _tabular(["", *headers], widths, body)


def latex_matrix(matrix: Matrix) -> str:
    name, column = matrix.column.name, matrix.column
    cells = [
        [column.texts({name: matrix.cells.get((down, c), {}).get(name)})[0] for c in matrix.across]
        for down in matrix.down
    ]
    numbers = [str(n) for n in range(1, len(matrix.across) + 1)]
    headers = numbers if len(numbers) > 6 or matrix.is_numbered else matrix.across
    labels = (
        [f"{n}. {d}" for n, d in zip(numbers, matrix.down, strict=True)]
        if headers is numbers
        else matrix.down
    )
    widths = [_width(header, [row[n] for row in cells]) for n, header in enumerate(headers)]
    body = [_row([label, *row], widths) for label, row in zip(labels, cells, strict=True)]
    return _tabular([f"{matrix.heading}: {column.title}", *headers], widths, body)


def _width(header: str, cells: Sequence[str]) -> float:
    # Signs are wider than digits, and points and spaces narrower.
    cell = max(
        len(c) + 0.7 * len(re.findall("[−+%]", c)) - 0.4 * len(re.findall("[., ()]", c))
        for c in cells
    )
    return round(max(cell * _DIGIT, max(map(len, header.split())) * _LETTER) + 1)


def _tabular(headers: Sequence[str], widths: Sequence[float | None], body: Sequence[str]) -> str:
    """A width of None, like the first column's, is an equal share of what the others leave."""
    taken = sum(filter(None, widths)) + _PADDING * len(widths)
    share = rf"p{{\dimexpr(\linewidth-{taken:.0f}pt)/{1 + list(widths).count(None)}\relax}}"
    head = [rf"\raggedright {_text(headers[0])}"] + [
        rf"\parbox[t]{{{width}pt}}{{\raggedleft {_text(text)}\strut}}" if width else _text(text)
        for text, width in zip(headers[1:], widths, strict=True)
    ]
    return "\n".join([
        r"{\footnotesize\setlength{\tabcolsep}{3pt}\noindent",
        rf"\begin{{tabular}}{{@{{}}{share}{''.join('r' if w else share for w in widths)}@{{}}}}",
        r"\toprule", " & ".join(head) + r" \\", r"\midrule", *body, r"\bottomrule",
        r"\end{tabular}}", "",
    ])  # fmt: skip


def _row(cells: Sequence[str], widths: Sequence[float | None]) -> str:
    texts = (
        cell.translate(_ESCAPES) if width else rf"\raggedright {_text(cell)}"
        for cell, width in zip(cells, [None, *widths], strict=True)
    )
    return " & ".join(texts) + r" \tabularnewline"


def _text(text: str) -> str:
    """A long name may break after any few letters."""
    pieces = re.split(r"(?<=\S{8})(?=\S{4})(?<=[-_/:.])|(?<=[^\s/:._-]{12})(?=\S)", text)
    return r"\allowbreak{}".join(piece.translate(_ESCAPES) for piece in pieces)
