"""Find the agent that a text or an object stands for. Every kind of agent is listed here."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from cgap.agents import child
from cgap.agents.clones.clone import PROXY, Clone, human_proxy
from cgap.agents.compiled.registry import BUILT_IN
from cgap.agents.external import program
from cgap.agents.external.process import ExternalAgent, Launch
from cgap.agents.external.python_agent import PythonAgent
from cgap.agents.player import HOW_TO_RENAME, Player, own_name
from cgap.agents.trained.network import TRAINED_AGENTS, Network, trained_agent
from cgap.base.errors import CgapError
from cgap.hanabi.game import AGENT, HUMAN, UNLABELLED


@dataclass(frozen=True)
class AgentKind:
    """A way to name an agent. `find` gets what the group of `pattern` matched."""

    usage: str
    pattern: str
    find: Callable[[str], Player]
    # Whether the text can also be the name of an actor, and then means its stored games.
    may_be_actor: bool = True


def _python(spec: str) -> Player:
    agent, (place, _, name) = PythonAgent(Launch(spec)), spec.rpartition(":")
    usual_name = f"{Path(place).name.removesuffix('.py')}:{name}"
    return Player(agent.process.loaded.name or usual_name, agent)


def _program(command: str) -> Player:
    agent = program.ProgramAgent(Launch(command))
    agent.traits()  # A command that cannot start is refused before anything is played.
    return Player(program.name_of(command), agent)


def _clone(file: str) -> Player:
    clone = Clone.load(Path(file).expanduser())
    return Player(clone.name, clone, is_built_in=True)


def _network(file: str) -> Player:
    path = Path(file).expanduser()
    network = Network(path, f"network-{path.stem}")
    return Player(network.name, network, is_built_in=True)


def _language_model(model: str) -> Player:
    from cgap.agents.llm import LanguageModel

    return _object(LanguageModel(model))


def _off_belief(checkpoint: str) -> Player:
    from cgap.agents.obl import OffBelief

    return _object(OffBelief(checkpoint))


# The first that matches counts.
AGENT_KINDS = (
    AgentKind("exec:COMMAND", r"exec:(.*)", _program, may_be_actor=False),
    AgentKind("clone:FILE", r"clone:(.+)", _clone),
    AgentKind("network:FILE", r"network:(.+)", _network),
    AgentKind("llm:MODEL", r"llm:(.+)", _language_model),
    AgentKind("obl:LEVEL", r"obl:(.+)", _off_belief),
    AgentKind("file.py:object", r"(.+\.py:\w+)", _python, may_be_actor=False),
    AgentKind("module:object", r"([\w.-]+:\w+)", _python),
)
_RENAMED = re.compile(r"(.+) as ([^\s'\"]+)", re.DOTALL)
BUILT_IN_NAMES = (*BUILT_IN, *TRAINED_AGENTS, PROXY)
_TAKEN_NAMES = (*BUILT_IN_NAMES, HUMAN, AGENT, UNLABELLED)


def kind_of(spec: str) -> AgentKind | None:
    """None for a built-in agent's name, and for a text that names no agent."""
    if renamed := _RENAMED.fullmatch(spec):
        kind = kind_of(renamed[1])
        return kind and replace(kind, may_be_actor=False)
    return next((kind for kind in AGENT_KINDS if re.fullmatch(kind.pattern, spec, re.DOTALL)), None)


def find_player(agent: object) -> Player:
    """The process of a user's agent starts now. `started_players` also ends it."""
    if child.is_loading:
        raise CgapError(f"an agent's own code asks cgap to play games. {child.MAIN_GUARD}")
    if not isinstance(agent, str):
        return _with_free_name(_object(agent))
    if agent.lower() in BUILT_IN:
        return Player(agent.lower(), BUILT_IN[agent.lower()], is_built_in=True)
    if agent.lower() in TRAINED_AGENTS:
        return Player(agent.lower(), trained_agent(agent.lower()), is_built_in=True)
    if agent.lower() == PROXY:
        return Player(PROXY, human_proxy(), is_built_in=True)
    renamed = _RENAMED.fullmatch(agent)
    spec = renamed[1] if renamed else agent
    for kind in AGENT_KINDS:
        if matched := re.fullmatch(kind.pattern, spec, re.DOTALL):
            player = kind.find(matched[1])
            return _with_free_name(replace(player, name=renamed[2]) if renamed else player)
    usages, names = ", ".join(kind.usage for kind in AGENT_KINDS), ", ".join(BUILT_IN_NAMES)
    raise CgapError(f"there is no agent {agent!r}. Give {usages}, or one of: {names}")


def _object(agent: object) -> Player:
    usual_name = getattr(agent, "__name__", type(agent).__name__)
    return Player(own_name(agent, usual_name) or usual_name, agent)


def _with_free_name(player: Player) -> Player:
    if player.name in _TAKEN_NAMES:
        raise CgapError(f"the name {player.name!r} is taken. {HOW_TO_RENAME}")
    return player


@contextmanager
def started_players(agents: Sequence[object]) -> Iterator[list[Player]]:
    """A player for each, the same one if it is given twice. Their processes end with the block."""
    keys = [agent if isinstance(agent, str) else id(agent) for agent in agents]
    with ExitStack() as processes:
        players = {}
        for key, agent in dict(zip(keys, agents, strict=True)).items():
            players[key] = player = find_player(agent)
            if isinstance(player.agent, ExternalAgent):
                processes.callback(player.agent.close)
        yield [players[key] for key in keys]


def one_or_many(agents: object) -> list[object]:
    # A network that is a sequence of layers is one agent.
    is_many = isinstance(agents, Iterable) and not isinstance(agents, str) and not callable(agents)
    return list(agents) if is_many else [agents]  # type: ignore[call-overload]


def with_distinct_names(players: Iterable[Player]) -> list[Player]:
    by_name: dict[str, Player] = {}
    for player in players:
        if by_name.setdefault(player.name, player).agent is not player.agent:
            raise CgapError(f"two agents are named {player.name}. {HOW_TO_RENAME}")
    if not by_name:
        raise CgapError("name at least one agent")
    return list(by_name.values())
