"""Commands that cgap writes for its user to paste into a shell."""

import re
import shlex
from collections.abc import Sequence

# What a shell expands even within double quotes. It leaves the ! of SQL's != alone.
_EXPANDED = re.compile(r"[$`]|!(?!=)")


def quoted(word: str) -> str:
    """SQL's own single quotes are easier to read within double ones."""
    if "'" not in word or _EXPANDED.search(word):
        return shlex.quote(word)
    return '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'


def command(*words: str, **options: Sequence[str]) -> str:
    """`cgap` with these words, and with each option once for each of its values."""
    # An equals sign keeps a value that starts with a dash from being read as an option.
    given = (
        f"--{name}{'=' if value.startswith('-') else ' '}{quoted(value)}"
        for name, values in options.items()
        for value in values
    )
    return " ".join(["cgap", *map(quoted, words), *given])
