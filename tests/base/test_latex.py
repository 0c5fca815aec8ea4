import io
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cgap.base.latex import latex_table
from cgap.base.latex_text import escaped
from cgap.base.output import write_rows


def written(columns, rows):
    write_rows(columns, rows, "latex", out := io.StringIO())
    return out.getvalue()


def compiled(text):
    """The log of pdflatex."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex to check that tables compile")
    Path("a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{text}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], capture_output=True)
    assert done.returncode == 0, done.stdout[-600:]
    return done.stdout.decode("latin-1")


def test_rows_are_written_as_latex_and_text_stays_text():
    table = written(["a_b", "x"], [["[1] 5% & <b>", -1.5], ["*\\input", None]])
    assert table.splitlines() == [
        r"\begin{tabular}{@{}lr@{}}",
        r"\toprule",
        r"a\_b & x \\",
        r"\midrule",
        r"{[}1] 5\% \& \textless{}b\textgreater{} & -1.5 \\",
        r"{*}\textbackslash{}input &  \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    compiled(table + written(["no rows"], []))


def test_any_character_compiles():
    assert escaped("α ≥ 0.5 für Åsa") == r"$\alpha$ $\geq$ 0.5 für Åsa"
    assert escaped("中") == r"\ifdefined\Umathchar 中\else{[}U+4E2D]\fi{}"
    codes = [*range(0x500), *range(0x1E00, 0x2300), 0x4E2D, 0x1F386]
    compiled("\n\n".join(escaped(chr(code)) for code in codes))


@pytest.mark.parametrize("fits_page", [True, False])
def test_a_long_table_comes_in_parts_that_fit_a_page(fits_page):
    label = "a label that wraps " * (8 if fits_page else 1)
    rows = ["People", *([label, str(n)] for n in range(150))]
    table = latex_table(
        ["", "n"], rows if fits_page else rows[1:], [False, True], fits_page=fits_page
    )
    n_parts = table.count(r"\toprule")
    assert n_parts > 3 and table.count("People") == n_parts * fits_page
    assert re.findall(r"& (\d+) ", table) == [str(n) for n in range(150)]
    assert "Overfull" not in compiled(table)
