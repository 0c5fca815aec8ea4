"""Translate the actions of hanab.live's JSON, in each version ("spelling"), into moves."""

from functools import lru_cache
from itertools import count

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from cgap.base.errors import Unreadable
from cgap.hanabi.game import COLOUR_HINT, DISCARD, PLAY, RANK_HINT
from cgap.ingest.formats.reader import move_bytes

# The types of action that close a game.
GAME_OVER = (4, 5)
# The values of that action, by the names that they have had since November 2026.
END_CONDITIONS = {
    "normal": 1, "strikeout": 2, "timeout": 3, "terminatedByPlayer": 4, "speedrunFail": 5,
    "idleTimeout": 6, "characterSoftlock": 7, "allOrNothingFail": 8, "allOrNothingSoftlock": 9,
    "terminatedByVote": 10,
}  # fmt: skip
# With these, the game ended by the rules, and was not broken off.
BY_THE_RULES = (1, 2, 5, 8, 9)
_TYPES_AS_TEXT: dict[object, int] = {str(number): number for number in range(6)}


class _Clue(msgspec.Struct, frozen=True, gc=False):
    type: int | str
    value: int | None = None
    color: int | None = None
    rank: int | None = None


class Action(msgspec.Struct, frozen=True, gc=False, rename="camel"):
    type: int | str
    target: int | None = None
    value: int | None = None
    clue: _Clue | UnsetType | None = UNSET
    # The other keys are those of November 2026.
    order: int | None = None
    receiver_index: int | None = None
    color_index: int | None = None
    rank: int | None = None
    end_condition: int | str | None = None


def translate(actions: list[Action], has_first_player: bool, has_suit: bool) -> tuple[bytes, bool]:
    """The moves, and whether the game was broken off.

    has_first_player, has_suit: whether the game has these keys, which early spellings had.
    """
    is_text = bool(actions) and type(actions[0].type) is str
    if is_text and any(map(_is_named, actions)):
        actions = list(map(_from_named, actions, count()))
    else:
        if is_text:
            actions = [replace(a, type=_TYPES_AS_TEXT.get(a.type, a.type)) for a in actions]
        if (
            has_first_player
            or (is_text and type(actions[0].type) is str)
            or any(action.clue is not UNSET for action in actions)
        ):
            actions = _from_first_spelling(actions)
        elif has_suit and {action.type for action in actions} == {1}:
            raise Unreadable(
                "every action has type 1, a play in the 2019 spelling and a discard since; "
                'add "firstPlayer": 0 if they are plays'
            )
    is_terminated = False
    while actions and actions[-1].type in GAME_OVER:
        is_terminated |= actions.pop().value not in BY_THE_RULES
    return _moves(actions), is_terminated


def _is_named(action: Action) -> bool:
    """The first draft of 2019 said "play" and "clue" too, but had no `order` or named clues."""
    if action.type in ("play", "discard"):
        return action.order is not None
    if action.type == "clue":
        return isinstance(action.clue, _Clue) and action.clue.type in ("color", "rank")
    return action.type in ("colorClue", "rankClue", "gameOver")


def _from_named(action: Action, turn: int) -> Action:
    """Since November 2026 types have names, and a hint has been spelt in three ways."""
    receiver = action.target if action.receiver_index is None else action.receiver_index
    match action.type, action.clue:
        case "play" | "discard", _:
            if action.order is None:
                raise Unreadable("the action has no order", turn)
            return Action(PLAY if action.type == "play" else DISCARD, action.order)
        case "colorClue", _:
            return Action(COLOUR_HINT, receiver, action.color_index)
        case "rankClue", _:
            return Action(RANK_HINT, receiver, action.rank)
        case "clue", _Clue(type="color", color=color, value=value):
            return Action(COLOUR_HINT, receiver, value if color is None else color)
        case "clue", _Clue(type="rank", rank=rank, value=value):
            return Action(RANK_HINT, receiver, value if rank is None else rank)
        case "clue", _:
            raise Unreadable("the clue does not say whether it names a rank or a colour", turn)
        case "gameOver", _:
            condition = action.end_condition
            if not isinstance(condition, str):
                return Action(GAME_OVER[0], value=condition)
            if condition not in END_CONDITIONS:
                raise Unreadable(f"bad action: unknown end condition {condition!r:.40}", turn)
            return Action(GAME_OVER[0], value=END_CONDITIONS[condition])
    raise Unreadable(f"unknown action type {action.type!r:.40}", turn)


# Nearly every action has been seen before, and a look-up costs less than a translation.
@lru_cache(maxsize=4096)
def _move(action: Action, turn: int | None = None) -> bytes:
    """The site's four types of action are the lake's first four kinds of move."""
    if action.type in GAME_OVER:
        raise Unreadable("actions follow the one that ends the game", turn)
    if isinstance(action.type, str) or not PLAY <= action.type <= RANK_HINT:
        raise Unreadable(f"unknown action type {action.type!r:.40}", turn)
    return move_bytes(
        turn, action.type, action.target, action.value if action.type > DISCARD else 0
    )


def _moves(actions: list[Action]) -> bytes:
    try:
        return b"".join(map(_move, actions))
    except Unreadable:
        # Repeat with turn numbers, so that the error names the turn.
        return b"".join(map(_move, actions, count()))


def _from_first_spelling(actions: list[Action]) -> list[Action]:
    """Until April 2020, 0 was a clue, 1 a play and 2 a discard, and clue type 0 was a rank."""
    translated = []
    for turn, action in enumerate(actions):
        if action.type in (0, "clue"):
            if not isinstance(action.clue, _Clue) or action.clue.type not in (0, 1, "0", "1"):
                raise Unreadable("the clue does not say whether it names a rank or a colour", turn)
            kind = COLOUR_HINT if int(action.clue.type) else RANK_HINT
            translated.append(Action(kind, action.target, action.clue.value))
        elif action.type in (1, "play", 3):
            translated.append(Action(PLAY, action.target))
        elif action.type in (2, "discard"):
            translated.append(Action(DISCARD, action.target))
        else:
            translated.append(Action(action.type))
    return translated
