"""Tables in LaTeX. They need only the package booktabs."""

import re
from collections.abc import Sequence

# A list of cells, or a heading that spans the table.
TableRow = Sequence[str] | str

# Widths in points, at \footnotesize.
_DIGIT, _LETTER, _PADDING = 4.4, 4.8, 6
_ESCAPES = {ord(char): f"\\{char}" for char in "&%$#_{}"} | {
    ord(char): command
    for char, command in {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
        "−": "$-$", "–": "--", "²": "$^2$", "×": r"$\times$", "χ": r"$\chi$", "η": r"$\eta$",
    }.items()
} | dict.fromkeys(range(32), " ")  # fmt: skip


def latex_table(
    headers: Sequence[str],
    rows: Sequence[TableRow],
    is_numeric: Sequence[bool],
    *,
    fits_page: bool = False,
) -> str:
    """With `fits_page`, the type is small and text wraps, so that the table is as wide as the text.

    That suits a few chosen columns. A query may have too many for it, and gets natural widths.
    """
    head = [_escaped(header) for header in headers]
    columns = ["r" if numeric else "l" for numeric in is_numeric]
    if fits_page:
        head, columns = _fitted(headers, [r for r in rows if not isinstance(r, str)], is_numeric)

    def line(row: TableRow) -> str:
        if isinstance(row, str):
            whole = rf"\multicolumn{{{len(headers)}}}{{@{{}}p{{\linewidth}}@{{}}}}"
            return rf"{whole}{{\bfseries {_breakable(row)}}} \\"
        cells = (
            rf"\raggedright {_breakable(cell)}" if fits_page and not numeric else _escaped(cell)
            for cell, numeric in zip(row, is_numeric, strict=True)
        )
        # \raggedright redefines \\.
        return " & ".join(cells) + (r" \tabularnewline" if fits_page else r" \\")

    table = "\n".join([
        rf"\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}",
        r"\toprule", " & ".join(head) + r" \\", r"\midrule", *map(line, rows), r"\bottomrule",
        r"\end{tabular}",
    ])  # fmt: skip
    small = r"\footnotesize\setlength{\tabcolsep}{3pt}\noindent"
    return f"{{{small}\n{table}}}\n" if fits_page else f"{table}\n"


def _fitted(
    headers: Sequence[str], rows: Sequence[Sequence[str]], is_numeric: Sequence[bool]
) -> tuple[list[str], list[str]]:
    """Each column's header and specifier. Columns of text share what the numbers leave."""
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
    return [rf"\raggedright {head[0]}", *head[1:]], ["r" if width else share for width in widths]


def _width(header: str, cells: Sequence[str]) -> int:
    # Signs are wider than digits, and points and spaces narrower.
    cell = max(
        len(c) + 0.7 * len(re.findall("[−+%]", c)) - 0.4 * len(re.findall("[., ()]", c))
        for c in cells
    )
    return round(max(cell * _DIGIT, max(map(len, header.split())) * _LETTER) + 1)


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _breakable(text: str) -> str:
    """A long name may break after any few letters."""
    pieces = re.split(r"(?<=\S{8})(?=\S{4})(?<=[-_/:.])|(?<=[^\s/:._-]{12})(?=\S)", text)
    return r"\allowbreak{}".join(map(_escaped, pieces))
