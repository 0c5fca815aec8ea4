"""hanab.live's HTTP interface, asked politely: one request a second, and nothing twice."""

import hashlib
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from cgap.base.errors import CgapError, Unreadable
from cgap.base.output import replacing
from cgap.base.paths import cache_path
from cgap.ingest.remote.download import describe, is_passing

SITE = "https://hanab.live"
SECONDS_BETWEEN_REQUESTS = 1.0
# The most that the site gives. Asking for more silently gives 10.
_PAGE_SIZE = 100
# A finished game never changes. A list does, but an interrupted fetch should find it again.
_LIST_LIFETIME = 24 * 3600

Reply = TypeVar("Reply")


class Listed(msgspec.Struct, rename="camel"):
    """A game in one of the site's lists. Only a full history has the times and options."""

    id: int
    score: int | None = None
    datetime_finished: datetime | None = None
    options: dict[str, Any] = {}


class _Page(msgspec.Struct):
    total_rows: int
    rows: list[Listed] | None = None


class _CutOff(CgapError):
    """The site stops a reply after ten seconds."""


@dataclass
class Site:
    url: str = SITE
    pause: float = SECONDS_BETWEEN_REQUESTS

    def __post_init__(self) -> None:
        self.url = self.url.rstrip("/")
        self._client = httpx.Client(
            base_url=self.url, timeout=15, headers={"user-agent": "cgap (research)"}
        )
        self._last_request = -math.inf

    def export(self, game_id: int) -> Path:
        """The cached export. Unreadable if there is no such game, or every try fails."""
        try:
            return self._fetch(f"/export/{game_id}", {}, math.inf)
        except httpx.HTTPStatusError as error:
            reasons = {
                404: "the site has no such game",
                500: "the site cannot export this game (status 500 at every try)",
            }
            if error.response.status_code in reasons:
                raise Unreadable(reasons[error.response.status_code]) from error
            raise self._failure(error) from error

    def history(self, player: str) -> list[Listed]:
        """All of a player's games, newest first."""
        name = quote(player, safe="").replace(".", "%2E")
        try:
            return self._list(f"/api/v1/history-full/{name}", {}, list[Listed])
        except _CutOff:
            newest = self._list(f"/api/v1/history/{name}", {"size": _PAGE_SIZE}, _Page).rows
            return list(
                self._history_between(name, 0, max(g.id for g in newest or [Listed(10**7)]))
            )

    def _history_between(self, name: str, start: int, end: int) -> Iterator[Listed]:
        middle = (start + end) // 2
        for first, last in ((middle + 1, end), (start, middle)):
            try:
                span = {"start": first, "end": last}
                yield from self._list(f"/api/v1/history-full/{name}", span, list[Listed])
            except _CutOff:
                if last - first < _PAGE_SIZE:
                    raise
                yield from self._history_between(name, first, last)

    def variant(self, wanted: str) -> tuple[int, str]:
        """A variant's id and name, from either. The site answers an unknown id with variant 0."""
        for number, name in self._list("/api/v1/variants", {}, dict[int, str]).items():
            if wanted.lower() in (str(number), name.lower()):
                return number, name
        raise CgapError(f"the site has no variant {wanted!r}")

    def newest_of_variant(self, variant_id: int, n_players: int | None) -> Iterator[Listed]:
        # The site's own order is best score first. Rising ids keep pages stable as games finish.
        query = {"size": _PAGE_SIZE, "col[0]": 0} | ({"fcol[1]": n_players} if n_players else {})
        path = f"/api/v1/variants/{variant_id}"
        # A page may be short or empty in the middle, so only the total tells where they end.
        total = self._list(path, query | {"page": 0}, _Page).total_rows
        for page in reversed(range(math.ceil(total / _PAGE_SIZE))):
            yield from reversed(self._list(path, query | {"page": page}, _Page).rows or [])

    def _list(self, path: str, query: dict[str, int], shape: type[Reply]) -> Reply:
        try:
            content = self._fetch(path, query, _LIST_LIFETIME).read_bytes()
            return msgspec.json.decode(content, type=shape)
        except httpx.HTTPStatusError as error:
            if error.response.status_code == 404:
                raise Unreadable(f"the site does not know {path.rpartition('/')[2]}") from error
            raise self._failure(error) from error
        except msgspec.ValidationError as error:
            raise CgapError(f"{self.url}{path} gave an unexpected reply: {error}") from error

    def _fetch(self, path: str, query: dict[str, int], lifetime: float) -> Path:
        key = hashlib.sha256(f"{self.url} {path} {query}".encode()).hexdigest()[:32]
        file = cache_path() / "hanab.live" / f"{key}.json"
        if file.exists() and time.time() - file.stat().st_mtime < lifetime:
            return file

        def is_worth_retrying(error: BaseException) -> bool:
            if isinstance(error, httpx.HTTPStatusError):
                return is_passing(error)
            # A history that was cut off would be cut off again; it is split instead.
            return "history-full" not in path and (isinstance(error, _CutOff) or is_passing(error))

        retrying = Retrying(
            retry=retry_if_exception(is_worth_retrying),
            stop=stop_after_attempt(4),
            wait=wait_exponential(self.pause),
            reraise=True,
        )
        content = retrying(self._request, path, query)
        with replacing(file) as draft:
            draft.write_bytes(content)
        return file

    def _request(self, path: str, query: dict[str, int]) -> bytes:
        time.sleep(max(0, self._last_request + self.pause - time.monotonic()))
        try:
            response = self._client.get(path, params=query).raise_for_status()
            msgspec.json.decode(response.content, type=msgspec.Raw)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol) as error:
            raise self._failure(error) from error
        except (httpx.RequestError, msgspec.DecodeError) as error:
            raise _CutOff(f"the reply to {self.url}{path} was cut off; run this again") from error
        finally:
            self._last_request = time.monotonic()
        return response.content

    def _failure(self, error: httpx.HTTPError) -> CgapError:
        said = (
            f", {error.response.text[:100]!r}" if isinstance(error, httpx.HTTPStatusError) else ""
        )
        return CgapError(
            f"{self.url} failed ({describe(error)}{said}). What was fetched is cached, so the "
            "same command goes on from here."
        )
