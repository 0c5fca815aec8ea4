"""Ask an OpenAI-compatible endpoint, up to a number of requests, and cache its answers."""

import hashlib
import inspect
import os
import re
import threading
import time
from email.utils import parsedate_to_datetime
from typing import Any

import msgspec
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from cgap.base.errors import CgapError
from cgap.base.output import warn, write_text
from cgap.base.paths import cache_path

try:
    import openai
except ImportError as error:
    raise CgapError.needs_extra("A language-model agent", "llm") from error


_ATTEMPTS = 5
_FIRST_WAIT, _ANNOUNCED_WAIT = 0.5, 10  # seconds
_LONGEST_MESSAGE = 400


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

    def __init__(self, options: dict[str, Any], max_requests: int) -> None:
        key = os.environ.get("OPENAI_API_KEY")
        if not key and not os.environ.get("OPENAI_BASE_URL"):
            raise CgapError("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        self.n_requests, self.max_requests, self._options = 0, max_requests, options
        self._takes_schema = "response_format" not in options
        self._counting = threading.Lock()
        self._asking: dict[str, threading.Lock] = {}
        self._cache = cache_path().absolute() / "replies"
        # The client's own retries give up on a long Retry-After.
        self._client = openai.OpenAI(api_key=key or "unused", max_retries=0, timeout=300)
        headers = (options.get("extra_headers") or {}).values()
        secrets = [key or "", self._client.base_url.password, *map(str, headers)]
        self._keys = " ".join(secrets).split()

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
        if not schema or not self._takes_schema:
            return self._post_with_retries(request)
        form = {"name": "move", "strict": True, "schema": schema}
        constraint = {"response_format": {"type": "json_schema", "json_schema": form}}
        try:
            return self._post_with_retries(request | constraint)
        except openai.APIStatusError as error:
            if error.status_code not in (400, 422, 500):
                raise
        # The schema was the cause only if the same request goes through without it.
        content = self._post(request)
        if self._takes_schema:
            self._takes_schema = False
            warn("the endpoint refuses a schema, so replies are not held to the legal moves.")
        return content

    def _post_with_retries(self, request: dict[str, Any]) -> bytes:
        retrying = Retrying(
            retry=retry_if_exception(_is_transient),
            stop=stop_after_attempt(_ATTEMPTS),
            wait=_seconds_to_wait,
            sleep=_sleep,
            reraise=True,
        )
        return retrying(self._post, request)

    def _post(self, request: dict[str, Any]) -> bytes:
        with self._counting:
            if self.n_requests >= self.max_requests:
                raise CgapError(
                    f"reached its cap of {self.max_requests} requests (CGAP_LLM_MAX_REQUESTS). "
                    "Replies are cached, so the same command goes on from here"
                )
            self.n_requests += 1
        completions = self._client.chat.completions
        # Options that only some servers have, such as top_k, go into the body as they are.
        known = inspect.signature(completions.create).parameters
        arguments = {name: value for name, value in request.items() if name in known}
        others = {name: value for name, value in request.items() if name not in known}
        arguments["extra_body"] = others | (request.get("extra_body") or {})
        return bytes(completions.with_raw_response.create(**arguments).content)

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
        fields = body if isinstance(body, dict) else {"message": body}
        message = str(fields.get("message") or fields.get("detail") or "").strip()
        details = [
            f"{label} {fields[name]}"
            for name, label in (("param", "parameter"), ("code", "code"), ("type", "type"))
            if fields.get(name)
        ]
        parts = ["an HTML page" if message.startswith("<") else message, *details]
        said = without_keys(", ".join(filter(None, parts)), self._keys)[:_LONGEST_MESSAGE]
        return CgapError(f"got {what} from its endpoint" + f": {said}" * bool(said))


def without_keys(message: str, keys: list[str]) -> str:
    """A server may quote a key whole, in part or masked, and its message is stored."""

    def is_key(word: str) -> bool:
        is_masked = re.search(r"\*\*|\.\.\.|…", word)
        return any(
            any(key[at : at + 8] in word for at in range(len(key) - 7))
            or re.search(rf"(?<!\w){re.escape(key)}(?!\w)", word)
            or (is_masked and (key[:3] in word or key[-4:] in word))
            for key in keys
        )

    return " ".join("[key]" if is_key(word) else word for word in message.split())


def _is_transient(error: BaseException) -> bool:
    if not isinstance(error, openai.APIStatusError):
        return isinstance(error, openai.APIConnectionError)
    # llama-cpp-python's server refuses a schema with status 500.
    is_about_schema = re.search("response_format|json_schema", error.message)
    return error.status_code in (408, 409, 429) or (
        error.status_code >= 500 and not is_about_schema
    )


def _seconds_to_wait(state: RetryCallState) -> float:
    """What Retry-After asks for, in seconds or as a date; without it, twice the last wait."""
    error = state.outcome and state.outcome.exception()
    headers: Any = error.response.headers if isinstance(error, openai.APIStatusError) else {}
    asked = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", asked):
        return float(asked)
    try:
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    except ValueError:
        return float(_FIRST_WAIT * 2 ** (state.attempt_number - 1))


def _sleep(seconds: float) -> None:
    if seconds >= _ANNOUNCED_WAIT:
        warn(f"the endpoint asks for a wait of {seconds:,.0f} seconds. Ctrl-C loses no reply.")
    time.sleep(seconds)
