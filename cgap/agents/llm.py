"""A language model behind any OpenAI-compatible endpoint, as an agent."""

import hashlib
import os
import re
from pathlib import Path

import jinja2
import msgspec
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from cgap.agents.interface import Discard, Fallback, HintColour, Move, Observation, Play
from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import StrPath, cache_path

try:
    import openai
except ImportError as error:
    raise CgapError.needs_extra("A language-model agent", "llm") from error

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.txt")
DEFAULT_MAX_REQUESTS = 1000
COLOURS = ("red", "yellow", "green", "blue", "purple")
_PASSING = (openai.APIConnectionError, openai.RateLimitError, openai.InternalServerError)


class LanguageModel:
    """The endpoint is `$OPENAI_BASE_URL`, and its key `$OPENAI_API_KEY`.

    Arguments left out are read from `$CGAP_LLM_TEMPLATE`, `$CGAP_LLM_REASONING` (1 for yes) and
    `$CGAP_LLM_MAX_REQUESTS`. The cap counts retries, and does not count cached replies.
    """

    # The cap holds for the whole run only if one process counts.
    single_process = True

    def __init__(
        self,
        model: str,
        *,
        template: StrPath | None = None,
        reasoning: bool | None = None,
        max_requests: int | None = None,
        **request_options: object,
    ) -> None:
        setting = os.environ.get
        if not setting("OPENAI_API_KEY") and not setting("OPENAI_BASE_URL"):
            raise CgapError("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        if reasoning is None:
            reasoning = setting("CGAP_LLM_REASONING", "").lower() in ("1", "true", "yes")
        if max_requests is None:
            cap = setting("CGAP_LLM_MAX_REQUESTS", str(DEFAULT_MAX_REQUESTS))
            if not cap.isdecimal():
                raise CgapError(f"CGAP_LLM_MAX_REQUESTS must be a whole number, not {cap!r}")
            max_requests = int(cap)
        template = template or setting("CGAP_LLM_TEMPLATE")
        text = Path(template or DEFAULT_TEMPLATE).read_text(encoding="utf-8")
        # Another prompt is another agent, and must not be pooled with this one.
        self.name = f"llm:{model}" + "+reasoning" * reasoning
        self.name += f"+{hashlib.sha256(text.encode()).hexdigest()[:6]}" if template else ""
        self.n_requests, self._max_requests, self._reasoning = 0, max_requests, reasoning
        self._request = {"model": model, **request_options}
        self._template = jinja2.Template(text, undefined=jinja2.StrictUndefined, trim_blocks=True)
        key = setting("OPENAI_API_KEY") or "unused"
        self._client = openai.OpenAI(api_key=key, max_retries=0, timeout=300)

    def act(self, observation: Observation) -> Move | Fallback:
        moves = {spell(move): move for move in observation.legal_moves}
        prompt = self._template.render(
            obs=observation, moves=moves, colours=COLOURS, spell=spell, reasoning=self._reasoning
        )
        chosen = moves.get(_answer(self._reply(prompt)))
        # The oldest card's discard, or at 8 tokens the first hint. A play would change the gap.
        return chosen or Fallback(next(m for m in moves.values() if not isinstance(m, Play)))

    def _reply(self, prompt: str) -> str:
        request = self._request | {"messages": [{"role": "user", "content": prompt}]}
        identity = msgspec.json.encode([str(self._client.base_url), request], order="sorted")
        cached = cache_path() / "replies" / f"{hashlib.sha256(identity).hexdigest()}.txt"
        if not cached.exists():
            retrying = Retrying(
                retry=retry_if_exception_type(_PASSING),
                stop=stop_after_attempt(5),
                wait=wait_exponential(0.5, max=20),
                reraise=True,
            )
            try:
                write_text(cached, retrying(self._ask, request))
            except openai.APIError as error:
                # Not the server's own words: they may quote the key, and this text is stored.
                status = getattr(error, "status_code", "no answer")
                raise CgapError(
                    f"got {type(error).__name__} ({status}) from its endpoint"
                ) from None
        return cached.read_text(encoding="utf-8")

    def _ask(self, request: dict[str, object]) -> str:
        if self.n_requests >= self._max_requests:
            raise CgapError(
                f"reached its cap of {self._max_requests} requests (CGAP_LLM_MAX_REQUESTS). "
                "Replies are cached, so the same command goes on from here"
            )
        self.n_requests += 1
        choices = self._client.chat.completions.create(**request).choices  # type: ignore[call-overload]
        is_whole = choices and choices[0].finish_reason != "length"
        return (choices[0].message.content or "") if is_whole else ""


def spell(move: Move) -> str:
    if isinstance(move, Play | Discard):
        return f"{type(move).__name__.lower()} {move.slot}"
    return f"hint {COLOURS[move.suit] if isinstance(move, HintColour) else move.rank}"


def _answer(reply: str) -> str:
    """What follows the last `MOVE:`, or the whole reply if it is nothing but a move."""
    last = re.split(r"move\W*:", reply.rpartition("</think>")[2].lower())[-1]
    lines = last.strip(" *\n").splitlines() if "move" in reply.lower() else [last]
    return " ".join(re.findall(r"-?\w+", lines[0])) if lines else ""
