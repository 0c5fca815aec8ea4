"""Ask an OpenAI-compatible endpoint, under a cap, and keep its answers."""

import hashlib
import os
import threading
from typing import Any

import msgspec

from cgap.base.errors import CgapError
from cgap.base.output import write_text
from cgap.base.paths import cache_path

try:
    import openai
except ImportError as error:
    raise CgapError.needs_extra("A language-model agent", "llm") from error


class _CapReached(CgapError, openai.OpenAIError):
    """The client passes errors of its own kind on, and does not retry."""


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None


class _Choice(msgspec.Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice] | None = None
    error: Any = None


class Endpoint:
    """Several threads may ask at once."""

    def __init__(self, options: dict[str, object], max_requests: int) -> None:
        self._key = os.environ.get("OPENAI_API_KEY")
        if not self._key and not os.environ.get("OPENAI_BASE_URL"):
            raise CgapError("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        self.n_requests, self.max_requests, self._options = 0, max_requests, options
        self._takes_schema = "response_format" not in options
        self._counting = threading.Lock()
        self._asking: dict[str, threading.Lock] = {}
        self._cache = cache_path().absolute() / "replies"
        self._client = openai.OpenAI(
            api_key=self._key or "unused",
            max_retries=4,
            timeout=300,
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [self._count]}),
        )

    def reply(self, prompt: str, schema: dict[str, object] | None) -> str:
        """Empty if the model gave no whole answer. The server may ignore or refuse `schema`."""
        request = self._options | {"messages": [{"role": "user", "content": prompt}]}
        asked = [str(self._client.base_url), request, *([schema] if schema else [])]
        digest = hashlib.sha256(msgspec.json.encode(asked, order="sorted")).hexdigest()
        cached = self._cache / f"{digest}.txt"
        with self._asking.setdefault(digest, threading.Lock()):
            if cached.exists() and (text := cached.read_text(encoding="utf-8")):
                return text
            try:
                text = self._text_of(self._ask(request, schema))
            except openai.APIError as error:
                status = getattr(error, "status_code", "no answer")
                raise self._failure(f"{type(error).__name__} ({status})", error.body) from None
            if text:
                write_text(cached, text)
            return text

    def _ask(self, request: dict[str, Any], schema: dict[str, object] | None) -> bytes:
        create = self._client.chat.completions.with_raw_response.create
        if not schema or not self._takes_schema:
            return bytes(create(**request).content)
        form = {"name": "move", "strict": True, "schema": schema}
        constraint: Any = {"type": "json_schema", "json_schema": form}
        try:
            return bytes(create(**request, response_format=constraint).content)
        except (openai.BadRequestError, openai.UnprocessableEntityError):
            content = self._ask(request, None)
            self._takes_schema = False
            return content

    def _count(self, _request: object) -> None:
        with self._counting:
            if self.n_requests >= self.max_requests:
                raise _CapReached(
                    f"reached its cap of {self.max_requests} requests (CGAP_LLM_MAX_REQUESTS). "
                    "Replies are cached, so the same command goes on from here"
                )
            self.n_requests += 1

    def _text_of(self, content: bytes) -> str:
        try:
            completion = msgspec.json.decode(content, type=_Completion)
        except msgspec.DecodeError:
            kind = "an HTML page" if content.lstrip().startswith(b"<") else "no chat completion"
            raise CgapError(
                f"got {kind} from its endpoint. Check OPENAI_BASE_URL, which usually ends in /v1"
            ) from None
        # An outage is no move of the model's, so it stops the run and is not a fallback.
        if completion.error or not completion.choices:
            raise self._failure("an error" if completion.error else "no choices", completion.error)
        choice = completion.choices[0]
        if choice.finish_reason in ("length", "content_filter", "error"):
            return ""
        if isinstance(parts := choice.message.content, list):
            parts = "".join(part.text for part in parts if part.type in ("text", "output_text"))
        return (parts or "").strip()

    def _failure(self, what: str, body: object) -> CgapError:
        # Not the server's message: it may quote part of the key, and this text is stored.
        fields = body if isinstance(body, dict) else {}
        details = ", ".join(
            f"{label} {fields[name]!s:.60}"
            for name, label in (("param", "parameter"), ("code", "code"), ("type", "type"))
            if fields.get(name) and not (self._key and self._key in str(fields[name]))
        )
        return CgapError(f"got {what} from its endpoint" + f": {details}" * bool(details))
