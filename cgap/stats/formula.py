"""Read a model's formula.

formulaic runs the Python that it finds in a formula, and a formula may be somebody else's. So it
only splits the user's text into tokens. What it then parses has `v0`, `v1`... for the variables.
"""

import re
from dataclasses import dataclass

from formulaic import Formula
from formulaic.errors import FormulaicError
from formulaic.parser.algos.tokenize import tokenize
from formulaic.parser.types import Token

from cgap.base.errors import CgapError

# Products of sums multiply out, so a short formula can have very many terms.
MOST_NAMES = 24
_CALL = re.compile(
    r"""(?P<function>C|log)\(\s*(?:`(?P<quoted>[^`]+)`|(?P<plain>[\w.]+))\s*
    (?:,\s*(?:'(?P<single>[^']*)'|"(?P<double>[^"]*)"|(?P<number>-?[\d.]+))\s*)?\)""",
    re.VERBOSE,
)
_SYNTAX = (
    "A formula is like `gap ~ arm * partner + trust`. It has columns, C(column), "
    "C(column, 'reference level'), log(column), brackets and + - * :. A name with spaces or signs "
    "goes between backticks."
)


@dataclass(frozen=True)
class Variable:
    column: str
    # C, log or nothing.
    function: str = ""
    reference: str | None = None

    @property
    def name(self) -> str:
        return f"log({self.column})" if self.function == "log" else self.column


@dataclass(frozen=True)
class ModelFormula:
    text: str
    outcome: str
    variables: tuple[Variable, ...]
    # Each has the indices of its variables. The intercept has none.
    terms: tuple[tuple[int, ...], ...]


def parse_formula(text: str) -> ModelFormula:
    try:
        tokens = list(tokenize(text))
        if len(tokens) < 2 or tokens[0].kind != Token.Kind.NAME or tokens[1].token[:1] != "~":
            raise _refusal(text, "it must start with what is measured, and ~")
        variables: dict[str, Variable] = {}
        words = [_operators(text, tokens[1].token[1:])]
        words += [_word(text, token, variables) for token in tokens[2:]]
        if sum(word.startswith("v") for word in words) > MOST_NAMES:
            raise _refusal(text, f"it has more than {MOST_NAMES} names")
        parsed = Formula(" ".join(words))
    except (FormulaicError, RecursionError) as error:
        reason = "a name, an operator, a bracket or a quote is missing or out of place"
        raise _refusal(text, reason) from error
    terms = [[int(f.expr[1:]) for f in term.factors if f.expr != "1"] for term in parsed]
    if not terms or len(words) == 1:
        raise _refusal(text, "it has no term after the ~")
    used = sorted({index for term in terms for index in term})
    return ModelFormula(
        text,
        tokens[0].token,
        tuple(list(variables.values())[index] for index in used),
        tuple(tuple(map(used.index, term)) for term in terms),
    )


def quoted(column: str) -> str:
    """A column's name as a formula takes it."""
    return column if re.fullmatch(r"[^\W\d][\w.]*", column) else f"`{column}`"


def _word(text: str, token: Token, variables: dict[str, Variable]) -> str:
    if token.kind == Token.Kind.OPERATOR:
        return _operators(text, token.token)
    if token.kind == Token.Kind.NAME:
        variable = Variable(token.token)
    elif token.token in ("(", ")", "0", "1"):
        return str(token.token)
    elif call := _CALL.fullmatch(token.token):
        reference = call["single"] or call["double"] or call["number"]
        if reference and call["function"] != "C":
            raise _refusal(text, "log takes one column")
        variable = Variable(call["quoted"] or call["plain"], call["function"], reference)
    else:
        raise _refusal(text, f"{token.token} is not a column")
    key = variable.name.lower()
    known = variables.setdefault(key, variable)
    if (known.function, known.reference) != (variable.function, variable.reference):
        raise _refusal(text, f"{variable.column} is written in two ways")
    return f"v{list(variables).index(key)}"


def _operators(text: str, signs: str) -> str:
    if "|" in signs:
        raise _refusal(text, "it needs no random effects, since intervals are over people already")
    if not re.fullmatch(r"[*:]?|[+-]+", signs):
        raise _refusal(text, f"{signs} is not an operator here")
    return signs


def _refusal(text: str, reason: str) -> CgapError:
    return CgapError(f"cannot read the formula {text!r}: {reason}. {_SYNTAX}")
