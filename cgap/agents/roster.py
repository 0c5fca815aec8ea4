"""Find the agent that a text or an object stands for, and start it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from cgap.agents.clones.clone import Clone, human_proxy
from cgap.agents.compiled.registry import COMPILED_AGENTS
from cgap.agents.external import loading, program
from cgap.agents.external.process import ExternalAgent, Launch
from cgap.agents.external.python_agent import PythonAgent
from cgap.agents.names import BUILT_IN_NAMES, PROXY, TRAINED_AGENTS, AgentKind, parse_spec
from cgap.agents.player import HOW_TO_RENAME, Player, own_name
from cgap.agents.trained.network import Network, trained_agent
from cgap.base.errors import CgapError
from cgap.hanabi.game import AGENT, HUMAN, UNLABELLED

Started = TypeVar("Started")


def _python(spec: str) -> Player:
    agent, (source, _, name) = PythonAgent(Launch(spec)), spec.rpartition(":")
    usual_name = f"{Path(source).name.removesuffix('.py')}:{name}"
    return Player(agent.process.loaded.name or usual_name, agent)


def _program(command: str) -> Player:
    agent = program.ProgramAgent(Launch(command))
    agent.traits()  # A command that cannot start is refused before anything is played.
    return Player(program.name_of(command), agent)


def _clone(file: str) -> Player:
    clone = Clone.load(Path(file).expanduser())
    return Player(clone.name, clone, has_user_code=False)


def _network(file: str) -> Player:
    path = Path(file).expanduser()
    network = Network(path, f"network-{path.stem}")
    return Player(network.name, network, has_user_code=False)


def _language_model(model: str) -> Player:
    from cgap.agents.llm import LanguageModel

    return _object(LanguageModel(model))


def _off_belief(checkpoint: str) -> Player:
    from cgap.agents.obl import OffBelief

    return _object(OffBelief(checkpoint))


_FINDERS: dict[AgentKind, Callable[[str], Player]] = {
    AgentKind.PROGRAM: _program,
    AgentKind.CLONE: _clone,
    AgentKind.NETWORK: _network,
    AgentKind.LANGUAGE_MODEL: _language_model,
    AgentKind.OFF_BELIEF: _off_belief,
    AgentKind.PYTHON_FILE: _python,
    AgentKind.PYTHON_MODULE: _python,
}
_TAKEN_NAMES = (*BUILT_IN_NAMES, HUMAN, AGENT, UNLABELLED)


def find_player(agent: object) -> Player:
    """The process of a user's agent starts now. `started_players` also ends it."""
    if loading.is_loading:
        raise CgapError(f"an agent's own code asks cgap to play games. {loading.MAIN_GUARD}")
    if not isinstance(agent, str):
        return _with_free_name(_object(agent))
    if (name := agent.lower()) in BUILT_IN_NAMES:
        return Player(name, _built_in(name), has_user_code=False)
    if spec := parse_spec(agent):
        player = _FINDERS[spec.kind](spec.argument)
        return _with_free_name(replace(player, name=spec.new_name or player.name))
    usages, names = ", ".join(kind.usage for kind in AgentKind), ", ".join(BUILT_IN_NAMES)
    raise CgapError(f"there is no agent {agent!r}. Give {usages}, or one of: {names}")


def _built_in(name: str) -> object:
    if name == PROXY:
        return human_proxy()
    return trained_agent(name) if name in TRAINED_AGENTS else COMPILED_AGENTS[name]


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
    with ExitStack() as processes:

        def start(agent: object) -> Player:
            player = find_player(agent)
            if isinstance(player.agent, ExternalAgent):
                processes.callback(player.agent.close)
            return player

        yield start_each_once(agents, start)


def start_each_once(agents: Sequence[object], start: Callable[[object], Started]) -> list[Started]:
    """`start(agent)` for each. An agent that is given twice is started once."""
    keys = [agent if isinstance(agent, str) else id(agent) for agent in agents]
    started = {key: start(agent) for key, agent in dict(zip(keys, agents, strict=True)).items()}
    return [started[key] for key in keys]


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
