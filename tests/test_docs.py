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


@pytest.mark.slow
def test_the_tutorial_runs():
    Path("my_agent.py").write_text(blocks("reference/agents.md", "python")[0])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-euo", "pipefail", "-c", "".join(blocks("tutorial.md", "sh"))]
    result = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "the play succeeded" in result.stdout
    assert {"game.html", "card.html", "card.json", "pilot.html"} <= {
        p.name for p in Path().iterdir()
    }
    assert value("select min(gap) from gap_by_actor where actor = 'my_agent:act'") > 0.05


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


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page, target)
