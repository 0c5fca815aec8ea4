"""The comments and Markdown fences that people put around a log."""

import re

# A block has a limit, so that many that are never closed do not each cost a pass over the file.
COMMENT = rb"(?:#|//)[^\r\n]*|(?:```+|~~~+)[\w-]*|(?s:/\*.{0,10000}?\*/|<!--.{0,10000}?-->)"
_AT_LINE_START = re.compile(rb"(?<![^\r\n])[ \t]*+(?:%b)" % COMMENT)
_RUN = re.compile(rb"(?:\s+|%b)*+" % COMMENT)


def skip_comments(text: bytes, start: int = 0) -> int:
    """The first place from `start` that is neither a space nor in a comment."""
    return _RUN.match(text, start).end()  # type: ignore[union-attr]


def uncommented(text: bytes) -> bytes:
    """Without the comments that start a line. Lines keep their numbers."""
    if not any(mark in text for mark in (b"#", b"//", b"/*", b"```", b"~~~", b"<!--")):
        return text
    return _AT_LINE_START.sub(lambda comment: b"\n" * comment[0].count(b"\n"), text)
