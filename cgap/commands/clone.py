"""Learn to imitate an actor from its stored games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cgap.agents.imitation.fitting import Design
from cgap.agents.imitation.learning import learn
from cgap.analysis.cloning import SeatsToClone
from cgap.analysis.opening import open_for_analysis
from cgap.base.errors import CgapError
from cgap.base.paths import StrPath, outside_stores, store_path
from cgap.base.sql import Row
from cgap.base.words import count, listed
from cgap.store.lake import Lake


@dataclass(frozen=True)
class Cloning:
    path: Path
    # The text by which `simulate` and `evaluate` take the clone as an agent.
    agent: str
    # On held-out people or games.
    moves_matched: float
    log_loss: float
    temperature: float
    # What it was trained on, as recorded in the file.
    provenance: Row
    notes: list[str]


def clone(
    *,
    dataset: str,
    actor: str,
    out: StrPath,
    where: str | Sequence[str] | None = None,
    seed: int = 0,
    store: StrPath | None = None,
) -> Cloning:
    """Train an agent that imitates `actor`, from its standard games in `dataset`.

    actor: an agent's name, or "human".
    out:   the .safetensors file to write. Other functions then accept "clone:FILE" as an agent.
    where: SQL conditions on the columns of `seats` and `games`. They may name people, so the file
           records only whether there were any.
    """
    path, where = Path(out).expanduser(), listed(where)
    if path.suffix.lower() != ".safetensors" or outside_stores(path).is_dir():
        raise CgapError(f"--out must be a file that ends in .safetensors, not {path}")
    if seed < 0:
        raise CgapError(f"--seed is 0 or more, not {seed}")
    seats = SeatsToClone(dataset, actor, where)
    with open_for_analysis(store) as connection:
        examples = seats.examples(connection, Lake(store_path(store)), seed)
    fitted = learn(examples, Design(), seed)
    facts = {"dataset": dataset, "actor": actor, "is_filtered": bool(where), **fitted.provenance}
    replace(fitted, provenance=facts).save(path)
    if n_illegal := facts["n_illegal_moves"]:
        illegal = count(n_illegal, "illegal move")
        seats.notes.append(f"left out {illegal} (discards at 8 tokens, or empty hints)")
    matched, log_loss = facts["held_out"]["moves_matched"], facts["held_out"]["log_loss"]
    return Cloning(path, f"clone:{path}", matched, log_loss, fitted.temperature, facts, seats.notes)
