"""A language model behind any OpenAI-compatible endpoint, as an agent."""

import hashlib
import os
import re
from configparser import ConfigParser
from functools import partial
from pathlib import Path
from typing import Self

import jinja2

from cgap.agents.endpoint import Endpoint
from cgap.agents.interface import Discard, Fallback, HintColour, Move, Observation, Play
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath
from cgap.hanabi.numbering import LONGEST_GAME

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.txt")
COLOURS = ("red", "yellow", "green", "blue", "purple")
_FILLERS = ("slot", "rank", "colour", "color")


class LanguageModel:
    """The endpoint is `$OPENAI_BASE_URL`, and its key `$OPENAI_API_KEY`.

    Each argument that is left out is read from its variable, such as `$CGAP_LLM_MAX_REQUESTS`.
    The cap counts retries, and does not count cached replies.
    """

    # The cap holds for the whole run only if one process counts.
    single_process = True
    # An endpoint may ask for a wait of any length, and requests have a limit of their own.
    is_timed = False

    def __init__(
        self,
        model: str,
        *,
        template: StrPath | None = None,
        reasoning: bool | None = None,
        constrain: bool | None = None,
        max_requests: int | None = None,
        concurrency: int | None = None,
        **request_options: object,
    ) -> None:
        self._reasoning = _flag(reasoning, "CGAP_LLM_REASONING", False)
        self._is_constrained = _flag(constrain, "CGAP_LLM_CONSTRAIN", True)
        self._concurrency = _number(concurrency, "CGAP_LLM_CONCURRENCY", 8)
        max_requests = _number(max_requests, "CGAP_LLM_MAX_REQUESTS", 1000)
        self._endpoint = Endpoint({"model": model, **request_options}, max_requests)
        template = template or os.environ.get("CGAP_LLM_TEMPLATE")
        text = Path(template or DEFAULT_TEMPLATE).read_text(encoding="utf-8")
        # Another prompt is another agent, and must not be pooled with this one.
        self.name = f"llm:{model}" + "+reasoning" * self._reasoning
        self.name += f"+{hashlib.sha256(text.encode()).hexdigest()[:6]}" if template else ""
        self._template = jinja2.Template(text, undefined=jinja2.StrictUndefined, trim_blocks=True)

    def __deepcopy__(self, memo: object) -> Self:
        """It remembers nothing of a game, and all seats share its cap."""
        return self

    @property
    def n_requests(self) -> int:
        return self._endpoint.n_requests

    @property
    def games_at_once(self) -> int:
        """No more than can finish under the cap, so that reaching it loses one game, not all."""
        affordable = (self._endpoint.max_requests - self.n_requests) // LONGEST_GAME
        return max(1, min(self._concurrency, affordable))

    def act(self, observation: Observation) -> Move | Fallback:
        spelt = partial(spell, names_receiver=observation.n_players > 2)
        moves = {spelt(move): move for move in observation.legal_moves}
        prompt = self._template.render(
            obs=observation, moves=moves, colours=COLOURS, spell=spelt, reasoning=self._reasoning
        )
        schema = _schema(list(moves), self._reasoning) if self._is_constrained else None
        answer = _answer(self._endpoint.reply(prompt, schema))
        chosen = {_plain(text): move for text, move in moves.items()}.get(answer)
        # The oldest card's discard, or at 8 tokens the first hint. A play would change the gap.
        return chosen or Fallback(next(m for m in moves.values() if not isinstance(m, Play)))


def _flag(given: bool | None, variable: str, usual: bool) -> bool:
    if given is not None:
        return given
    text = os.environ.get(variable) or str(usual)
    if (flag := ConfigParser.BOOLEAN_STATES.get(text.strip().lower())) is None:
        raise CgapError(f"{variable} must be 1 or 0, not {text!r}")
    return flag


def _number(given: int | None, variable: str, usual: int) -> int:
    if given is not None:
        return given
    text = os.environ.get(variable) or str(usual)
    if not text.isdecimal():
        raise CgapError(f"{variable} must be a whole number, not {text!r}")
    return int(text)


def spell(move: Move, names_receiver: bool = False) -> str:
    if isinstance(move, Play | Discard):
        return f"{type(move).__name__.lower()} {move.slot}"
    value = COLOURS[move.suit] if isinstance(move, HintColour) else move.rank
    return f"hint {value}" + f" to seat {move.receiver}" * names_receiver


def _schema(moves: list[str], reasoning: bool) -> dict[str, object]:
    fields: dict[str, object] = {"reasoning": {"type": "string"}} if reasoning else {}
    fields["move"] = {"type": "string", "enum": moves}
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _answer(reply: str) -> str:
    """What follows the last `MOVE:`, or the whole reply if it is nothing but a move."""
    last = re.split(r"move\W*:", reply.rpartition("</think>")[2].lower())[-1]
    if quoted := re.match(r'\s*"([^"]*)"', last):
        return _plain(quoted[1])
    lines = last.strip(" *\n").splitlines() if "move" in reply.lower() else [last]
    return _plain(lines[0]) if lines else ""


def _plain(text: str) -> str:
    """`Play slot 0.` is `play 0`, and `hint rank 1` is `hint 1`."""
    return " ".join(word for word in re.findall(r"-?\w+", text) if word not in _FILLERS)
