"""The docs' commands and code run."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import altair
import pytest
import snapshots
from helpers import ROOT, blocks, rows, value

import cgap
from cgap.cli import cli
from cgap.reports.results import Result

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def check_the_paper_guide(printed):
    assert "It was red 3: the play succeeded." in printed
    assert value("select verdict from paper_check where figure = 'AI-AI: gap'") == "within_noise"
    # The output that the page shows is what its commands print, but for rows that need a download.
    shown = "".join(blocks("guides/paper.md", "text")).splitlines()
    printed_words = " ".join(printed.split())
    for line in shown:
        if not line.startswith(("Human-", "-")):
            assert " ".join(line.split()) in printed_words
    exec(*blocks("guides/paper.md", "python"), {})
    assert Path("partners.pdf").read_bytes().startswith(b"%PDF")
    assert {file.suffix for file in Path("figures").iterdir()} >= {".pdf", ".svg", ".csv", ".tex"}


def check_the_agent_guide(printed):
    card = json.loads(Path("out/card-my_agent-act.json").read_text())
    assert next(row["gap"] for row in card["with_itself"] if row["is_own"]) > 0.2
    assert "plays the newest card touched" in printed
    assert list(Path("paper").glob("figure-*-study.pdf"))


def check_the_study_guide(printed):
    assert re.search(r"Enrolled +8\n.*\nExcluded: expert player +1\nAnalysed +6\n", printed)
    assert "ok: every command gives the expected numbers" in printed
    assert "dropped scripted-2: 4 games" in printed


# For each guide, what must hold once its commands have run. Each takes what they printed.
GUIDE_CHECKS = {
    "paper": check_the_paper_guide,
    "agent": check_the_agent_guide,
    "study": check_the_study_guide,
}
# A block whose first line is a comment with only a file's name is a file for the reader to save.
FILE_TO_SAVE = re.compile(r"^```\w*\n(# ([\w-]+\.\w+)\n.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("guide", GUIDE_CHECKS)
def test_the_guide_runs(guide):
    """Its `sh` blocks, in order. What needs a network or a person is in `console` blocks."""
    page = f"guides/{guide}.md"
    for content, name in FILE_TO_SAVE.findall((ROOT / "docs" / page).read_text(encoding="utf-8")):
        Path(name).write_text(content, encoding="utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-euo", "pipefail", "-c", "".join(blocks(page, "sh"))]
    result = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    GUIDE_CHECKS[guide](result.stdout)


@pytest.mark.parametrize(
    "query", blocks("reference/queries.md", "sql"), ids=lambda query: query[:30]
)
def test_each_sql_example_gives_rows(query, simulated_store):
    assert rows(query, simulated_store)


@pytest.mark.parametrize(
    "code", blocks("reference/queries.md", "python"), ids=lambda code: code[-30:]
)
def test_each_python_example_gives_rows(code, simulated_store, monkeypatch):
    monkeypatch.setenv("CGAP_STORE", str(simulated_store))
    exec(code, names := {})
    assert len(names["result"]) > 1


@pytest.mark.slow
def test_the_notebook_runs_and_its_results_are_short():
    cells = json.loads((ROOT / "docs/example.ipynb").read_text())["cells"]
    names, shown = {}, []
    for source in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
        *steps, last = ast.parse(source).body
        exec(compile(ast.Module(steps, []), "notebook", "exec"), names)
        shown.append(eval(ast.unparse(last), names))
    results = [value for value in shown if isinstance(value, Result)]
    charts = [value for value in shown if isinstance(value, altair.TopLevelMixin)]
    assert len(results) == len(charts) >= 3
    for result, chart in zip(results, charts, strict=True):
        assert len(repr(result)) < 3000
        assert result._repr_html_().startswith("<table")
        assert len(result.to_pandas()) == len(result) > 0
        assert chart.to_dict()["config"]


def test_the_openspiel_recipe_gives_a_log_that_loads():
    exec(blocks("reference/logs.md", "python")[0], {})
    assert cgap.ingest_logs("openspiel.txt", "recipe").loaded == 20


def test_every_command_is_shown_in_a_written_page_and_is_a_function():
    written = [page for page in PAGES if page not in (snapshots.REFERENCE, snapshots.DICTIONARY)]
    text = "".join(page.read_text(encoding="utf-8") for page in written)
    assert set(cli.commands) <= set(re.findall(r"(?:^|`)cgap ([a-z]+)", text, re.MULTILINE))
    assert set(cli.commands) - set(cgap.__all__) == {"ingest", "sql"}  # ingest_logs and query


def test_every_documented_option_exists():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name, rest in re.findall(r"cgap (\w+) ([^`\n]*)", text):
        if name in cli.commands:
            known = {
                flag for p in cli.commands[name].params for flag in (*p.opts, *p.secondary_opts)
            }
            assert set(re.findall(r"--[a-z-]+", rest)) <= known, (name, rest)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The ids that GitHub gives to its headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {file}#{anchor}")
    assert not broken
