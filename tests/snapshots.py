"""The two files that are generated from sql/. `make snapshots` rewrites them."""

import json
import sys
from collections import defaultdict

import duckdb
from helpers import ROOT

from cgap.base.definitions import definitions
from cgap.commands.housekeeping import describe_in
from cgap.store import catalog

VERSIONS = ROOT / "tests/data/view_versions.json"
DICTIONARY = ROOT / "docs/dictionary.md"


def versions():
    return {
        name: [item.version, item.own_checksum]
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


if __name__ == "__main__":
    if stale := changed_without_a_new_version():
        sys.exit(f"raise the version of: {', '.join(stale)}")
    entries = (f"  {json.dumps(name)}: {json.dumps(entry)}" for name, entry in versions().items())
    VERSIONS.write_text("{\n" + ",\n".join(entries) + "\n}\n")
    DICTIONARY.write_text(dictionary(), encoding="utf-8")
