"""The texts that stand for agents. Reading one loads no agent; `roster` does that."""

import re
from dataclasses import dataclass
from enum import Enum

from cgap.agents.compiled.registry import COMPILED_AGENTS

TRAINED_AGENTS = (
    *("offbelief-1", "offbelief-1b", "offbelief-2", "offbelief-3", "offbelief-4", "offbelief-5"),
    *("selfplay-a", "selfplay-b", "selfplay-c"),
)
PROXY = "human-proxy"
# One of these names always means the same agent. The proxy may be fitted again.
UNCHANGING_AGENTS = (*COMPILED_AGENTS, *TRAINED_AGENTS)
BUILT_IN_NAMES = (*UNCHANGING_AGENTS, PROXY)


class AgentKind(Enum):
    """A way to name an agent that is not built in. The first whose pattern matches counts."""

    PROGRAM = "exec:COMMAND", r"exec:(.*)"
    CLONE = "clone:FILE", r"clone:(.+)"
    NETWORK = "network:FILE", r"network:(.+)"
    LANGUAGE_MODEL = "llm:MODEL", r"llm:(.+)"
    OFF_BELIEF = "obl:LEVEL", r"obl:(.+)"
    PYTHON_FILE = "file.py:object", r"(.+\.py:\w+)"
    PYTHON_MODULE = "module:object", r"([\w.-]+:\w+)"

    def __init__(self, usage: str, pattern: str) -> None:
        self.usage, self.pattern = usage, pattern


@dataclass(frozen=True)
class AgentSpec:
    kind: AgentKind
    # What the group of the kind's pattern matched.
    argument: str
    # The NAME of "AGENT as NAME".
    new_name: str | None

    @property
    def may_be_actor(self) -> bool:
        """Whether the text can also be the name of an actor, and then means its stored games."""
        return not self.new_name and self.kind not in (AgentKind.PROGRAM, AgentKind.PYTHON_FILE)


def parse_spec(text: str) -> AgentSpec | None:
    """None for a built-in agent's name, and for a text that names no agent."""
    renamed = re.fullmatch(r"(.+) as ([^\s'\"]+)", text, re.DOTALL)
    agent, new_name = renamed.groups() if renamed else (text, None)
    for kind in AgentKind:
        if matched := re.fullmatch(kind.pattern, agent, re.DOTALL):
            return AgentSpec(kind, matched[1], new_name)
    return None
