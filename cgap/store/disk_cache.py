"""Keep what is made from cgap's source alone, beside the compiled kernels."""

import zlib
from collections.abc import Callable
from contextlib import suppress

from cgap.base.output import replacing
from cgap.base.paths import compiled_path


def cached_on_disk(name: str, make: Callable[[], bytes]) -> bytes:
    """`name` must change whenever the result would. A damaged copy fails zlib's checksum."""
    path = compiled_path() / f"{name}.zlib"
    with suppress(OSError, zlib.error):
        return zlib.decompress(path.read_bytes())
    content = make()
    with suppress(OSError), replacing(path) as draft:
        draft.write_bytes(zlib.compress(content, 1))
    return content
