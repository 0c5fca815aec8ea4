"""The files that are generated from the code. `make snapshots` rewrites them."""

import inspect
import json
import re
import sys
import textwrap
from collections import defaultdict

import click
import duckdb
import fixed_rows
from helpers import ROOT

import cgap
import cgap.agents
from cgap.analysis.dictionary import describe_in
from cgap.base.definitions import definitions
from cgap.cli import cli
from cgap.store import catalog

VERSIONS = ROOT / "tests/data/view_versions.json"
DICTIONARY = ROOT / "docs/reference/dictionary.md"
REFERENCE = ROOT / "docs/reference/commands.md"


def versions():
    return {
        name: [item.version, item.checksum]
        for name, item in sorted(definitions().items())
        if item.kind in ("view", "macro")
    }


def changed_without_a_new_version():
    recorded = json.loads(VERSIONS.read_text()) if VERSIONS.exists() else {}
    return [
        name
        for name, (version, checksum) in versions().items()
        if name in recorded and checksum != recorded[name][1] and version <= recorded[name][0]
    ]


def dictionary():
    catalog.install(connection := duckdb.connect())
    lines = [
        "# Data dictionary",
        "",
        "Generated from the comments in the database, which `cgap describe` prints too.",
    ]
    meanings = defaultdict(lambda: defaultdict(list))
    for kind in ("table", "view", "macro"):
        lines += [
            "",
            f"## {kind.capitalize()}s",
            "",
            "| Name | Meaning | Columns |",
            "| --- | --- | --- |",
        ]
        entries = [entry for entry in describe_in(connection, None) if entry["kind"] == kind]
        for entry in sorted(entries, key=lambda entry: entry["name"]):
            columns = describe_in(connection, entry["name"])[1:]
            for column in columns:
                meanings[column["name"]][column["meaning"]].append(entry["name"])
            version = f" v{entry['version']}" if entry["version"] else ""
            names = ", ".join(column["name"] for column in columns)
            lines.append(f"| `{entry['name']}`{version} | {entry['meaning']} | {names} |")
    lines += ["", "## Columns", "", "| Name | Meaning |", "| --- | --- |"]
    for name, uses in sorted(meanings.items()):
        usual, *special = sorted(uses, key=lambda meaning: -len(uses[meaning]))
        exceptions = "".join(f" In {', '.join(uses[meaning])}: {meaning}" for meaning in special)
        lines.append(f"| `{name}` | {usual}{exceptions} |")
    return "\n".join(lines) + "\n"


def reference():
    lines = ["# Reference", "", "Generated from the commands' help and the functions' docstrings."]
    lines += ["", "## Command line"]
    top = click.Context(cli, info_name="cgap", terminal_width=100, **cli.context_settings)
    for name, command in sorted(cli.commands.items()):
        text = command.get_help(click.Context(command, top, name))
        # Every command has these two.
        text = re.sub(r"\n  (--store|-h, --help) .*(\n {8,}.*)*|\n\nOptions:\Z", "", text)
        lines += ["", f"### cgap {name}", "", "```text", text.removesuffix("\n\nOptions:"), "```"]
    lines += ["", "## Python"]
    for module in (cgap, cgap.agents):
        for name in sorted(module.__all__, key=str.lower):
            if callable(item := getattr(module, name)) and item.__module__.startswith("cgap"):
                lines += [
                    "",
                    f"### {module.__name__}.{name}",
                    "",
                    "```text",
                    described(item),
                    "```",
                ]
    return "\n".join(lines) + "\n"


def described(item):
    """Its call, without types, and its docstring."""
    parameters = [] if item is cgap.CgapError else inspect.signature(item).parameters.values()
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    call = textwrap.fill(f"{item.__name__}{bare}", 100, subsequent_indent="    ")
    meaning = inspect.getdoc(item) or ""
    return call if meaning.startswith(f"{item.__name__}(") else f"{call}\n\n{meaning}".rstrip()


if __name__ == "__main__":
    if stale := changed_without_a_new_version():
        sys.exit(
            f"raise the version of: {', '.join(stale)}. If its rows cannot have changed, as after "
            f"a renaming, delete its line from {VERSIONS.name} instead."
        )
    fixed_rows.record()
    entries = (f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in versions().items())
    VERSIONS.write_text("{\n" + ",\n".join(entries) + "\n}\n")
    DICTIONARY.write_text(dictionary(), encoding="utf-8")
    REFERENCE.write_text(reference(), encoding="utf-8")
