"""Digests of the code that derives a store, which say what must be derived again."""

import ast
import hashlib
import re
from functools import cache
from pathlib import Path

from cgap.base.definitions import Definition, definitions
from cgap.base.paths import PACKAGE, SQL, digest_of
from cgap.store.keeping import kept
from cgap.store.tables import column_types, dataset_tables


@cache
def code_digest() -> str:
    """Quick, and changes with any edit. Only then are the digests below worked out."""
    layers = ("hanabi", "derive", "stats", "store", "analysis")
    python = [file for layer in layers for file in (PACKAGE / layer).rglob("*.py")]
    return digest_of([*python, PACKAGE / "base/definitions.py", *SQL.rglob("*.*")])


@cache
def rows_version() -> str:
    """Changes with what the kernels compute, or with how it is written down."""
    return kept(f"rows-{code_digest()}", lambda: _rows_version().encode()).decode()


def _rows_version() -> str:
    columns = [column_types(table) for table in dataset_tables()]
    return digest(_code_under("cgap.store.parts", ("hanabi", "derive")), columns)


def cited_checksum(item: Definition) -> str:
    """Changes with anything under a view or macro: SQL, and the kernels that make the rows."""
    return digest(item.checksum, rows_version())


def citation(item: Definition) -> str:
    return f"{item.name} v{item.version}-{cited_checksum(item)[:6]}"


def analysis_version(module: str) -> str:
    """Changes with a module's code, the statistics that it imports, and the SQL that they name."""
    code = _code_under(module, ("analysis", "stats"))
    named = sorted(set(re.findall(r"\w+", code)) & definitions().keys())
    return digest(code, [definitions()[name].checksum for name in named])


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:16]


def _code_under(module: str, layers: tuple[str, ...]) -> str:
    """A module and all that it imports from `layers`, without comments, docstrings or layout."""
    followed = tuple(f"cgap.{layer}." for layer in layers)
    modules, code = [module], []
    for name in modules:
        tree = ast.parse(_source(name).read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                within = (f"{node.module}.{alias.name}" for alias in node.names)
                for imported in (str(node.module), *within):
                    is_wanted = imported.startswith(followed) and imported not in modules
                    if is_wanted and imported.islower() and _source(imported).exists():
                        modules.append(imported)
            elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
        code.append(ast.unparse(tree))
    return "\n".join(code)


def _source(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
