"""Check games as they come in."""

from cgap.base.errors import Unreadable
from cgap.hanabi.game import MAX_HAND, MAX_MOVES, MAX_PLAYERS, MIN_PLAYERS, MOVE_BYTES, Game
from cgap.hanabi.variants import variant_named


def check_limits(game: Game) -> None:
    """What the kernels take for granted."""
    n_players = len(game.players)
    if not MIN_PLAYERS <= n_players <= MAX_PLAYERS:
        raise Unreadable(f"it has {n_players} players; Hanabi takes {MIN_PLAYERS} to {MAX_PLAYERS}")
    if not 0 <= game.start_seat < n_players:
        raise Unreadable(f"the starting seat {game.start_seat} is not at the table")
    if not 0 <= game.hand_size <= MAX_HAND:
        raise Unreadable(f"hands of {game.hand_size} cards are not supported (1 to {MAX_HAND} are)")
    if not game.moves and not game.is_terminated:
        raise Unreadable("the export is empty: it has no actions")
    if len(game.moves) > MAX_MOVES * MOVE_BYTES:
        raise Unreadable(f"it has more than the limit of {MAX_MOVES:,} moves")
    if game.recorded_score is not None and not 0 <= game.recorded_score <= 30:
        raise Unreadable(f"the recorded score {game.recorded_score} is impossible")
    game.variant = variant_named(game.variant).name
