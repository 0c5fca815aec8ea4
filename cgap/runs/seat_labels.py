"""Catch an agent's seats before they are stored as a person's."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

import duckdb

from cgap.agents.names import BUILT_IN_NAMES, AgentKind, parse_spec
from cgap.base import shell
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import Row, rows_of
from cgap.derive.labels import name_key
from cgap.hanabi.game import AGENT
from cgap.store.loading import Summary

_MOST_NAMED = 5
# Such as lab:12. No Python object's name starts with a digit, though a checkpoint's may.
_NUMBERED = re.compile(r"[\w.-]+:\d\w*")
_PYTHON_KINDS = AgentKind.PYTHON_FILE, AgentKind.PYTHON_MODULE


def check_people(
    connection: duckdb.DuckDBPyConnection, summary: Summary, humans: Sequence[str] | None
) -> None:
    """Refuse a load after which its dataset has a person with an agent's name.

    `humans` are the names, or patterns of names, that the user has said are people's. None
    means that the load has no people, and it is then never refused. If an agent of this load is
    labelled human elsewhere in the store, `summary` gets a note.
    """
    suspects, loaded = {}, set(map(name_key, summary.actors))
    for row in rows_of(connection, query_text("human_names")):
        name, dataset = row["player"], row["dataset"]
        if dataset != summary.dataset or humans is None:
            if row["agent_in"] and name_key(name) in loaded:
                summary.notes.append(
                    f"{name!r} is an agent here, but is labelled human in {dataset}. If that is "
                    "the agent too, drop that dataset and load it with --agent"
                )
        elif (reason := _why_an_agent(row)) and not _is_among(name, humans):
            suspects[name] = reason
    if not suspects:
        return
    lines = [f"  {name!r} {reason}" for name, reason in list(suspects.items())[:_MOST_NAMED]]
    lines += [f"  and {len(suspects) - _MOST_NAMED:,} more"] * (len(suspects) > _MOST_NAMED)
    first = shell.quoted(next(iter(suspects)))
    raise CgapError(
        f"{summary.dataset} would have seats labelled human that look like an agent's, so nothing "
        "was stored:\n" + "\n".join(lines) + f"\nFor an agent add --agent {first}, and for a "
        f"person --human {first}. Games that are already stored keep their labels until you drop "
        "their dataset."
    )


def _why_an_agent(row: Row) -> str | None:
    name = row["player"]
    if name_key(name) in BUILT_IN_NAMES:
        return "is the name of a built-in agent"
    if row["agent_in"]:
        return f"is an agent in {row['agent_in']}"
    if name_key(name) == AGENT or _is_agent_spec(name):
        return "is written as cgap names an agent"
    return None


def _is_agent_spec(name: str) -> bool:
    spec = parse_spec(name)
    return spec is not None and not (spec.kind in _PYTHON_KINDS and _NUMBERED.fullmatch(name))


def _is_among(name: str, patterns: Sequence[str]) -> bool:
    key = name_key(name)
    return any(key == given or fnmatchcase(key, given) for given in map(name_key, patterns))
