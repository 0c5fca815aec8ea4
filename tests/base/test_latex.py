import io
import shutil
import subprocess
from pathlib import Path

import pytest

from cgap.base.output import write_rows


def written(columns, rows):
    write_rows(columns, rows, "latex", out := io.StringIO())
    return out.getvalue()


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
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex to check that the table compiles")
    tables = table + written(["no rows"], [])
    Path("a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], capture_output=True, check=True)
