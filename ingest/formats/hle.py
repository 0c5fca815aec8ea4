"""The Hanabi Learning Environment's `move_history()`, printed. Games may follow one another."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from cgap.base.errors import Unreadable
from cgap.derive.items import Item
from cgap.hanabi.game import (
    COLOUR_HINT,
    DISCARD_SLOT,
    MAX_HAND,
    MOVE_BYTES,
    PARTIAL_DECK,
    PLAY_SLOT,
    RANK_HINT,
    Game,
)
from cgap.ingest.containers.file import File
from cgap.ingest.formats.hle_parameters import ParameterEvidence
from cgap.ingest.formats.move_numbers import COLOURS, decode_card
from cgap.ingest.formats.reader import Reader

_ENTRY = re.compile(r"<\([^<>]*>?")
_DEAL = re.compile(r"<\(Deal (\w\w)\)[^>]*>")
_PLAY_OR_DISCARD = re.compile(
    r"<\((Play|Discard) ([0-5])\) by player ([0-4])( scored)?(?: info_token)? (\w\w)>"
)
_REVEAL = re.compile(
    rf"<\(Reveal player \+([1-4]) (?:color ([{COLOURS}])|rank ([1-5]))\) by player ([0-4])"
    r"(?: reveal ([0-5,]*))?>"
)
_PLAYERS_BY_OPENING_DEALS = {10: 2, 15: 3, 16: 4, 20: 5}


def recognises(head: bytes) -> bool:
    return re.search(rb"<\(Deal\W+\w\w\)", head) is not None


def read(files: Sequence[File]) -> Iterator[Item]:
    (file,) = files
    text = file.read_text()
    games, marks_refunds = _separate(_ENTRY.findall(text)), "scored info_token" in text
    signs: Counter[str] = Counter()
    for index, entries in enumerate(games):
        place = file.stem if len(games) == 1 else f"{file.stem}#{index}"
        yield file.attempt(
            place, _translate, entries, index > 0, ParameterEvidence(signs, marks_refunds)
        )
    yield signs


def _separate(entries: list[str]) -> list[list[str]]:
    """Within a game deals come singly, so a run of them opens the next one."""
    is_deal = [entry.startswith("<(Deal") for entry in entries]
    starts = [0] + [
        place
        for place in range(1, len(entries) - 1)
        if is_deal[place] and is_deal[place + 1] and not is_deal[place - 1]
    ]
    return [
        entries[start:end] for start, end in zip(starts, [*starts[1:], len(entries)], strict=True)
    ]


def _translate(
    source_id: str, entries: list[str], follows_another: bool, evidence: ParameterEvidence
) -> Game:
    opening = [deal[1] for deal in takewhile(bool, map(_DEAL.fullmatch, entries)) if deal]
    if "XX" in opening:
        raise Unreadable("its deals are hidden: log move_history(), not last_moves()")
    movers = [int(seat) for seat in re.findall(r"by player ([0-4])", "".join(entries))]
    n_players = _count_players(movers, len(opening))
    if follows_another and n_players and len(opening) % n_players == 1:
        # `rl_env` may deal once more after the last move of the game before.
        opening, entries = opening[1:], entries[1:]
    if n_players < 2 or len(opening) % n_players or not 0 < len(opening) <= n_players * MAX_HAND:
        raise Unreadable(f"its {len(opening)} opening deals do not make equal hands")
    hand_size = len(opening) // n_players

    # The log names each card it moves, so following the hands catches any slip in it.
    hands = [opening[seat * hand_size : (seat + 1) * hand_size] for seat in range(n_players)]
    deck, moves, score, mover = list(opening), bytearray(), 0, 0
    for entry in entries[len(opening) :]:
        turn = len(moves) // MOVE_BYTES
        if deal := _DEAL.fullmatch(entry):
            deck.append(deal[1])
            hands[mover].append(deal[1])
            evidence.deal()
            continue
        if card_move := _PLAY_OR_DISCARD.fullmatch(entry):
            slot, mover = int(card_move[2]), int(card_move[3])
            move = (PLAY_SLOT if card_move[1] == "Play" else DISCARD_SLOT, slot, 0)
        elif reveal := _REVEAL.fullmatch(entry):
            mover = int(reveal[4])
            receiver = (mover + int(reveal[1])) % n_players
            is_colour = reveal[2] is not None
            value = COLOURS.index(reveal[2]) if is_colour else int(reveal[3])
            move = (COLOUR_HINT if is_colour else RANK_HINT, receiver, value)
        else:
            raise Unreadable(f"{entry:.60} is cut off, or not a move", turn)
        if mover != (movers[0] + turn) % n_players:
            raise Unreadable(
                f"player {mover} is out of turn: an action is missing or doubled", turn
            )
        evidence.move(entry, turn, len(deck))
        if card_move:
            if hands[mover][slot : slot + 1] != [card_move[5]]:
                raise Unreadable(
                    f"slot {slot} does not hold {card_move[5]}: a deal is missing", turn
                )
            del hands[mover][slot]
            score += card_move[4] is not None
        moves += bytes(move)
    evidence.end(deck)
    return Game(
        source="hle",
        source_id=source_id,
        has_own_id=False,
        players=[None] * n_players,
        hand_size=hand_size,
        start_seat=movers[0] if movers else 0,
        rules=PARTIAL_DECK,
        deck=bytes(map(decode_card, deck)),
        moves=bytes(moves),
        recorded_score=score,
    )


def _count_players(movers: list[int], n_deals: int) -> int:
    if len(movers) > len(set(movers)):
        return max(movers) + 1
    # The game was over before the turn came round.
    return _PLAYERS_BY_OPENING_DEALS.get(n_deals) or _PLAYERS_BY_OPENING_DEALS.get(n_deals - 1, 0)


READER = Reader("HLE move history", recognises, read)
