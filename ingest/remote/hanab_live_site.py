"""hanab.live's HTTP interface, asked politely: one request a second, and nothing twice."""

import hashlib
import math
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote

import httpx
import msgspec
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from cgap.base.errors import CgapError, Unreadable
from cgap.base.output import replacing
from cgap.base.paths import cache_path
from cgap.ingest.remote.download import error_summary, is_transient

SITE = "https://hanab.live"
SECONDS_BETWEEN_REQUESTS = 1.0
UNKNOWN_FORM = "the site answered in a form that this version of cgap does not know"
# The most that the site gives.
_PAGE_SIZE = 100
_CACHE = "hanab.live"
# A finished game never changes. A list does, but an interrupted fetch should find it again.
_LIST_LIFETIME = 24 * 3600

Reply = TypeVar("Reply")
_Query = dict[str, int | str]


class Listed(msgspec.Struct, rename="camel"):
    """A game in a player's history."""

    game_id: int
    score: int
    finished_at: Annotated[datetime, msgspec.Meta(tz=True)]


class _Page(msgspec.Struct):
    total: int
    games: list[Listed]


class _CutOff(CgapError):
    """The reply stopped short."""


def replay_url(file: str | None) -> str | None:
    """The replay's URL, for a game fetched from the site. Other files' ids may be unrelated."""
    found = re.fullmatch(rf"{re.escape(SITE)}/export/([0-9]+)", file or "")
    return f"{SITE}/replay/{found[1]}" if found else None


def forget_replies(players: Iterable[str]) -> int:
    """Delete the cached games and lists that name one of the players, and return how many."""
    names = [msgspec.json.encode(player) for player in players]
    files = [
        file
        for file in (cache_path() / _CACHE).glob("*.json")
        if any(map(_in_plain_json(file).__contains__, names))
    ]
    for file in files:
        file.unlink()
    return len(files)


def _in_plain_json(file: Path) -> bytes:
    """The site may write a name's letters as escapes."""
    try:
        return msgspec.json.encode(msgspec.json.decode(file.read_bytes()))
    except (msgspec.DecodeError, UnicodeDecodeError):
        return file.read_bytes()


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

    def export(self, game_id: int, *, is_final: bool = True) -> Path:
        """The cached export. Unreadable if there is no such game, or every try fails.

        is_final: whether a cached copy serves however old it is.
        """
        try:
            return self._fetch(f"/export/{game_id}", {}, math.inf if is_final else _LIST_LIFETIME)
        except httpx.HTTPStatusError as error:
            reasons = {
                404: "the site has no such game",
                500: "the site cannot export this game (status 500 at every try)",
            }
            if error.response.status_code in reasons:
                raise Unreadable(reasons[error.response.status_code]) from error
            raise self._failure(error) from error

    def history(
        self, player: str, variant_id: int | None = None, n_players: int | None = None
    ) -> Iterator[Listed]:
        """A player's games, newest first."""
        path = f"/api/v1/history/{quote(player, safe='').replace('.', '%2E')}"
        filters = {"filter[variantId]": variant_id, "filter[numPlayers]": n_players}
        query: _Query = {"sort": "gameId", "order": "desc", "limit": _PAGE_SIZE}
        query |= {name: wanted for name, wanted in filters.items() if wanted is not None}
        # A page starts at the last game seen, so that games which finish meanwhile shift nothing.
        offset, oldest = 0, math.inf
        while True:
            page = self._list(path, query | {"offset": offset}, _Page)
            older = [game for game in page.games if game.game_id < oldest]
            yield from older
            # A page may be short or empty in the middle, so only the total tells where they end.
            if offset + _PAGE_SIZE >= page.total:
                return
            if older:
                oldest = query["end"] = older[-1].game_id
            offset = 0 if older else offset + _PAGE_SIZE

    def variant(self, wanted: str) -> tuple[int, str]:
        """A variant's id and name, from either."""
        for number, name in self._list("/api/v1/variants", {}, dict[int, str]).items():
            if wanted.lower() in (str(number), name.lower()):
                return number, name
        raise CgapError(f"the site has no variant {wanted!r}")

    def _list(self, path: str, query: _Query, shape: type[Reply]) -> Reply:
        try:
            file = self._fetch(path, query, _LIST_LIFETIME)
            return msgspec.json.decode(file.read_bytes(), type=shape)
        except httpx.HTTPStatusError as error:
            if error.response.status_code == 404:
                name = unquote(path.rpartition("/")[2])
                raise Unreadable(f"the site does not know {name}{_quoted_reply(error)}") from error
            raise self._failure(error) from error
        except msgspec.ValidationError as error:
            file.unlink(missing_ok=True)
            raise self._unknown_form(path, str(error)) from error

    def _fetch(self, path: str, query: _Query, lifetime: float) -> Path:
        key = hashlib.sha256(f"{self.url} {path} {query}".encode()).hexdigest()[:32]
        file = cache_path() / _CACHE / f"{key}.json"
        if file.exists() and time.time() - file.stat().st_mtime < lifetime:
            return file

        retrying = Retrying(
            retry=retry_if_exception(
                lambda error: isinstance(error, _CutOff) or is_transient(error)
            ),
            stop=stop_after_attempt(4),
            wait=wait_exponential(self.pause),
            reraise=True,
        )
        content = retrying(self._request, path, query)
        with replacing(file) as draft:
            draft.write_bytes(content)
        return file

    def _request(self, path: str, query: _Query) -> bytes:
        time.sleep(max(0, self._last_request + self.pause - time.monotonic()))
        try:
            response = self._client.get(path, params=query).raise_for_status()
            if response.content.lstrip()[:1] not in b"{[":
                raise self._unknown_form(path, "it is not JSON")
            msgspec.json.decode(response.content, type=msgspec.Raw)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol) as error:
            raise self._failure(error) from error
        except (httpx.RequestError, msgspec.DecodeError) as error:
            raise _CutOff(f"the reply to {self.url}{path} was cut off; run this again") from error
        finally:
            self._last_request = time.monotonic()
        return response.content

    def _failure(self, error: httpx.HTTPError) -> CgapError:
        return CgapError(
            f"{self.url} failed ({error_summary(error)}){_quoted_reply(error)}. "
            "What was fetched is cached, so the same command goes on from here."
        )

    def _unknown_form(self, path: str, detail: str) -> CgapError:
        return CgapError(
            f"{UNKNOWN_FORM} ({self.url}{path}: {detail}). What was fetched is cached, so the same "
            "command goes on from here, perhaps with a newer cgap."
        )


def _quoted_reply(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"; it said {error.response.text[:100]!r}"
    return ""
