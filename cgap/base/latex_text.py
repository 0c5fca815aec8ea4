"""Any text as LaTeX that compiles with no package."""

import re
import unicodedata
from functools import cache

_COMMANDS = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
    "−": "$-$", "–": "--", "²": "$^2$", "³": "$^3$",
}  # fmt: skip
_SYMBOLS = {
    "×": "times", "±": "pm", "≥": "geq", "≤": "leq", "≠": "neq", "≈": "approx", "∞": "infty",
    "→": "rightarrow", "←": "leftarrow", "↔": "leftrightarrow", "∈": "in", "√": "surd",
    "λ": "lambda", "Λ": "Lambda",  # Unicode spells these without the b.
    **{char: unicodedata.name(char).split()[-1].lower() for char in "αβγδεζηθικμνξπρστυφχψω"},
    **{char: unicodedata.name(char).split()[-1].title() for char in "ΓΔΘΞΠΣΥΦΨΩ"},
}  # fmt: skip
# What pdflatex knows in its default font.
_KNOWN = "ßæÆœŒøØłŁı¡¿‘’“”—…°µ§£€¥©®·÷¼½¾•†\u00a0"  # noqa: RUF001
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_LAST_ACCENTED = "ž"


def escaped(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def printed_length(text: str) -> int:
    return sum(len("[U+0000]") if "U+" in _character(char) else 1 for char in text)


@cache
def _character(char: str) -> str:
    if char in _SYMBOLS:
        return f"$\\{_SYMBOLS[char]}$"
    if char in _COMMANDS or char in _KNOWN or (char.isascii() and char.isprintable()):
        return _COMMANDS.get(char, char)
    if char.isspace() or unicodedata.category(char) == "Cc":
        return " "
    if char <= _LAST_ACCENTED and _ACCENTED.fullmatch(unicodedata.normalize("NFD", char)):
        return char
    # XeLaTeX and LuaLaTeX read any character. pdflatex would stop at it, and gets its number.
    return rf"\ifdefined\Umathchar {char}\else{{[}}U+{ord(char):04X}]\fi{{}}"
