"""Download a corpus's files once, into the cache."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import httpx
from tenacity import (
    retry,
    retry_if_exception,
    stop_after_attempt,
    stop_after_delay,
    wait_exponential,
)
from tqdm import tqdm

from cgap.base.errors import CgapError
from cgap.base.output import replacing
from cgap.base.paths import cache_path
from cgap.hanabi.game import hash64

# A host that is silent this long counts as unreachable.
_TIMEOUT_SECONDS = 6


class Unreachable(CgapError):
    """A corpus cannot be downloaded now."""


def download(
    urls: Sequence[str], sha256: Mapping[str, str], *, offline: bool = False
) -> list[Path]:
    """The cached files, side by side in one folder. All of them, or Unreachable.

    sha256: by URL, for the files whose checksum is known.
    """
    folder = cache_path() / "downloads" / f"{hash64(' '.join(urls).encode()):016x}"
    files = [folder / url.rpartition("/")[2] for url in urls]
    for url, file in zip(urls, files, strict=True):
        if file.exists() and _is_intact(file, sha256.get(url)):
            continue
        if offline:
            state = (
                "its cached copy is not intact" if file.exists() else "it has not been downloaded"
            )
            raise Unreachable(f"{state}, and --offline was given")
        try:
            _download(url, file, sha256.get(url))
        except httpx.HTTPError as error:
            raise Unreachable(f"{httpx.URL(url).host}: {error_summary(error)}") from error
    return files


def _is_intact(file: Path, sha256: str | None) -> bool:
    return sha256 is None or hashlib.sha256(file.read_bytes()).hexdigest() == sha256


def error_summary(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"status {error.response.status_code}"
    return str(error) or type(error).__name__


def is_transient(error: BaseException) -> bool:
    """Whether another try may help. A host that cannot be reached at all is not waited for."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (429, 500, 502, 503, 504)
    is_unreachable = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError)
    return isinstance(error, httpx.TransportError) and not is_unreachable


@retry(
    retry=retry_if_exception(is_transient),
    stop=stop_after_attempt(3) | stop_after_delay(_TIMEOUT_SECONDS),
    wait=wait_exponential(0.3),
    reraise=True,
)
def _download(url: str, file: Path, sha256: str | None) -> None:
    request = httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT_SECONDS)
    with request as response, replacing(file) as draft:
        response.raise_for_status()
        if response.headers.get("content-type", "").startswith("text/html"):
            raise Unreachable(f"{response.url.host} sent a web page in place of {file.name}")
        total = int(response.headers.get("content-length", 0)) or None
        bar = tqdm(desc=file.name, total=total, unit="B", unit_scale=True, disable=None)
        with draft.open("wb") as target, bar:
            for chunk in response.iter_bytes():
                target.write(chunk)
                bar.update(response.num_bytes_downloaded - bar.n)
        if not _is_intact(draft, sha256):
            raise Unreachable(f"{file.name} from {response.url.host} fails its SHA-256 checksum")
