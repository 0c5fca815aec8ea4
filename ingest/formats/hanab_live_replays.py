"""Whether hanab.live, which replays an imported game under its own rules, would show all of it."""

from msgspec.structs import replace

from cgap.hanabi.game import CARD_CYCLE, DISCARD, MAX_TOKENS, SELF_HINTS, Game, usual_hand_size
from cgap.hanabi.kernels import engine
from cgap.hanabi.table import Table, moves_by_order
from cgap.hanabi.variants import variant_named


def why_site_stops(game: Game) -> str | None:
    """None if it replays the game to its end."""
    if variant_named(game.variant).site_id is None:
        return f"hanab.live has no variant {game.variant}"
    extra_cards = game.hand_size and game.hand_size - usual_hand_size(len(game.players))
    if abs(extra_cards) > 1:
        return f"hanab.live has no hands of {game.hand_size} cards for {len(game.players)} players"
    if game.rules & CARD_CYCLE:
        return "hanab.live no longer has the option cardCycle"
    table = Table(replace(game, rules=game.rules & ~SELF_HINTS))
    for turn, (kind, target, value) in enumerate(moves_by_order(game)):
        stop = f"hanab.live would stop at turn {turn}"
        if _has_ended_early(table):
            return f"{stop}, since it ends a game early once the score is settled"
        if kind == DISCARD and table["tokens"] == MAX_TOKENS:
            return f"{stop}, a discard at {MAX_TOKENS} tokens"
        if table.step(kind, target, value) != engine.LEGAL:
            return f"{stop}, a hint to oneself"
    return None


def _has_ended_early(table: Table) -> bool:
    turns_left = table["last_turn"] - table["turn"] + 1
    if turns_left > table.n_players:
        return engine.ending(table.state, False)[0] != engine.TRUNCATED
    movers = ((table["seat"] + later) % table.n_players for later in range(turns_left))
    return not any(table.state["held"][seat] & table["playable"] for seat in movers)
