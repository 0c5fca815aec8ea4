"""Keep apart agents that have one name, as the seeds and checkpoints of a method often do."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from string import ascii_lowercase

from cgap.agents.player import Player
from cgap.agents.roster import started_players


@contextmanager
def named_apart(agents: Sequence[object]) -> Iterator[list[Player]]:
    """As `started_players`, but agents that share a name each get a suffix, as in bot@old."""
    with started_players(agents) as players:
        by_name: dict[str, dict[Player, object]] = {}
        for player, agent in zip(players, agents, strict=True):
            by_name.setdefault(player.name, {})[player] = agent
        renamed = {
            player: replace(player, name=f"{name}@{suffix}")
            for name, given in by_name.items()
            if len(given) > 1
            for player, suffix in zip(given, _suffixes(list(given.values())), strict=True)
        }
        yield [renamed.get(player, player) for player in players]


def _suffixes(agents: Sequence[object]) -> Sequence[str]:
    """`old` and `new` for old/bot.py:act and new/bot.py:act; else a letter for each, in order."""
    if all(isinstance(agent, str) for agent in agents):
        parts = (re.findall(r"[\w.=+-]+", str(agent).replace(".py:", ":")) for agent in agents)
        differing = [words for words in zip_longest(*parts) if all(words) and len(set(words)) > 1]
        # One word if that is enough. A sweep's folders may take several, as in lr1/seed2.
        for words in (*differing, list(map("-".join, zip(*differing, strict=True)))):
            if len(set(words)) == len(agents):
                return words
    if len(agents) <= len(ascii_lowercase):
        return ascii_lowercase[: len(agents)]
    return [str(place) for place in range(1, len(agents) + 1)]
