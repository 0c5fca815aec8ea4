"""Whether hanab.live, which replays an imported game under its own rules, would show all of it."""

from msgspec.structs import replace

from cgap.hanabi.game import (
    CARD_CYCLE,
    DISCARD,
    MAX_TOKENS,
    OPTION_BITS,
    SELF_HINTS,
    Game,
    usual_hand_size,
)
from cgap.hanabi.kernels import engine
from cgap.hanabi.table import Table, moves_by_order
from cgap.hanabi.variants import variant_named

_NEEDS = {engine.CARD_NOT_HELD: "deckPlays", engine.TOUCHES_NOTHING: "emptyClues"}
_SITE_OPTIONS = sum(OPTION_BITS.values()) & ~SELF_HINTS


def why_site_stops(game: Game, *, is_link: bool) -> str | None:
    """None if it replays `game`, whose deck is whole. JSON carries options, and a link does not."""
    if variant_named(game.variant).site_id is None:
        return f"hanab.live has no variant {game.variant}"
    extra_cards = game.hand_size and game.hand_size - usual_hand_size(len(game.players))
    if abs(extra_cards) > 1:
        return f"hanab.live has no hands of {game.hand_size} cards for {len(game.players)} players"
    settings = {
        "startingPlayer": game.start_seat,
        "oneExtraCard": extra_cards > 0,
        "oneLessCard": extra_cards < 0,
        "cardCycle": game.rules & CARD_CYCLE,
    }
    if is_link and (needed := [name for name, is_set in settings.items() if is_set]):
        return _needs(needed[0])
    table = Table(replace(game, rules=0 if is_link else game.rules & _SITE_OPTIONS))
    for turn, (kind, target, value) in enumerate(moves_by_order(game)):
        stop = f"hanab.live would stop at turn {turn}"
        if table.is_over:
            return _needs("allOrNothing")
        if _has_ended_early(table):
            return f"{stop}, since it ends a game early once the score is settled"
        if kind == DISCARD and table["tokens"] == MAX_TOKENS:
            return f"{stop}, a discard at {MAX_TOKENS} tokens"
        if (fault := table.step(kind, target, value)) != engine.LEGAL:
            return _needs(_NEEDS[fault]) if fault in _NEEDS else f"{stop}, a hint to oneself"
    return None


def _needs(option: str) -> str:
    return f"the game needs the option {option}, which a hanab.live link cannot carry"


def _has_ended_early(table: Table) -> bool:
    turns_left = table["last_turn"] - table["turn"] + 1
    if turns_left > table.n_players:
        return engine.ending(table.state, False)[0] != engine.TRUNCATED
    movers = ((table["seat"] + later) % table.n_players for later in range(turns_left))
    return not any(table.state["held"][seat] & table["playable"] for seat in movers)
