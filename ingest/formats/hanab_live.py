"""hanab.live's game JSON in all its versions ("spellings"), which most other exporters imitate."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from cgap.base.errors import Unreadable
from cgap.derive.export_ids import Exported
from cgap.derive.items import Item, Rejected
from cgap.hanabi.game import (
    MAX_MOVES,
    OPTION_BITS,
    STANDARD_VARIANT,
    START_RANK,
    Game,
    fingerprint_of,
    usual_hand_size,
)
from cgap.hanabi.variants import variant_named, variant_numbered
from cgap.ingest.containers.file import File
from cgap.ingest.formats import json_records
from cgap.ingest.formats.hanab_live_actions import Action, translate
from cgap.ingest.formats.hanab_live_decks import mark_partial_deck
from cgap.ingest.formats.hanab_live_lists import Extracted, extract
from cgap.ingest.formats.reader import Reader, card_code

# End conditions: the clock, a player, idleness and a vote. The others follow from the moves.
_TERMINATIONS = {
    *(3, 4, 6, 10, "3", "4", "6", "10"),
    *("timeout", "terminatedByPlayer", "idleTimeout", "terminatedByVote"),
}
_NOT_RULES = {
    *("timed", "timeBase", "timePerTurn", "timeBaseSeconds", "timePerTurnSeconds", "timeControl"),
    *("numPlayers", "maxPlayers", "tableName", "variant", "variantName", "variantID", "variantId"),
}
_BOT_TAG = b"[INFO: v"
# The key `seal`: an export id, and then `checksum_of` its game.
_SEAL = re.compile("([0-9a-f]{16})([0-9a-f]{8})")

_Seats = Annotated[int, Meta(ge=0, le=63)]
_Turn = Annotated[int, Meta(ge=0, le=MAX_MOVES)]
_SuitIndex = Annotated[int, Meta(ge=0, le=5)]


class _Card(msgspec.Struct, frozen=True, gc=False, rename="camel"):
    rank: Annotated[int, Meta(ge=1, le=START_RANK)]
    suit_index: _SuitIndex | UnsetType | None = UNSET
    suit: _SuitIndex | None = None


class _Heading(msgspec.Struct, gc=False, rename="camel", kw_only=True):
    id: int | str | None = None
    text_id: str | None = None
    game_id: int | str | None = None
    game_id_in_capitals: int | str | None = msgspec.field(name="gameID", default=None)
    options: dict[str, Any] | None = None
    variant: str | None = None

    def source_id(self, place: str) -> str:
        if self.id is not None:
            return str(self.id)
        game_id = self.game_id_in_capitals if self.game_id is None else self.game_id
        return self.text_id or (place if game_id is None else str(game_id))


class _Export(_Heading, kw_only=True):
    actions: list[Action]
    deck: list[_Card] | None = None
    seed: Any = None
    players: list[str] | None = None
    player_names: list[str] | None = None
    player_count: Annotated[int, Meta(ge=0, le=100)] | None = None
    characters: list[Any] | None = None
    notes: msgspec.Raw = msgspec.Raw(b"null")
    first_player: int | None = None
    score: int | None = None
    end_condition: int | str | None = None
    unnamed_seats: _Seats = 0
    excluded_seats: _Seats = 0
    seat_kinds: list[Literal["human", "agent", "unlabelled"]] | None = None
    seal: Any = None
    game_numbers: list[Annotated[int, Meta(ge=0, lt=2**31)]] | None = None
    was_dated: bool = False
    fallback_turns: list[_Turn] | None = None
    fallback_counts: list[_Turn] | None = None
    move_seconds: list[float | None] | None = None

    @property
    def has_own_id(self) -> bool:
        """Beside `players`, earlier releases ignored a gameId, and fingerprints must not change."""
        if self.id is not None or self.text_id:
            return True
        return not self.players and (self.game_id, self.game_id_in_capitals) != (None, None)


# Not strict: a data frame writes 3 as 3.0. A rank of 2.5 is still refused.
_decode_export = msgspec.json.Decoder(_Export, strict=False).decode
_decode_heading = msgspec.json.Decoder(_Heading).decode


def recognises(head: bytes) -> bool:
    is_json = re.search(rb"^\s*[\[{]", head[:1000], re.MULTILINE)
    return bool(is_json and re.search(rb'"(?:deck|actions)"\s*:\s*(?:\[|null)', head))


def read(files: Sequence[File]) -> Iterator[Item]:
    found = json_records.records(files)
    spans = zip(found.starts, found.ends, strict=True)
    extracted = extract(found.text, found.starts, found.ends)
    for (file, place), (start, end), parts in zip(found.places, spans, extracted, strict=True):
        if place is None:
            yield file.reject("the file is cut off: its list is never closed")
        elif end - start > json_records.MAX_RECORD:
            yield file.reject(json_records.TOO_LONG, place)
        else:
            yield parse_extracted(file, place, parts) or parse(file, place, found.text[start:end])


def parse_extracted(file: File, place: str, extracted: Extracted) -> Game | None:
    """The fast path. None falls back to `parse`, which also gives the reason for every reject."""
    rest, deck, moves, is_terminated = extracted
    try:
        export = _decode_export(rest)
        game = _game(export.source_id(place), export, deck, moves, bool(is_terminated))
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError, Unreadable):
        return None
    game.file = file.name
    return game if export.first_player is None else None


def parse(file: File, place: str, record: bytes) -> Game | Rejected:
    try:
        export = _decode_export(record)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        return _undecodable(file, place, record, error)
    return file.attempt(export.source_id(place), _translate, export)


def _undecodable(file: File, place: str, record: bytes, error: Exception) -> Rejected:
    """Find out as much as the record still tells: its id, its variant, the turn at fault."""
    if isinstance(error, RecursionError):
        return file.reject("its JSON is nested past the limit", place)
    if json_records.has_comment(record):
        return file.reject(json_records.COMMENTED, place)
    if not isinstance(error, msgspec.ValidationError):
        return file.reject(f"it is cut off, or not valid JSON ({error})", place)
    try:
        heading = _decode_heading(record)
        place = heading.source_id(place)
        variant_named(_variant(heading))
    except Unreadable as unsupported:
        return file.reject(unsupported, place)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
        pass
    turn = re.search(r"\$\.actions\[(\d+)\]", str(error))
    subject = "impossible deck" if "$.deck" in str(error) else "not a hanab.live game"
    reason = f"{'bad action' if turn else subject}: {error}"
    return file.reject(Unreadable(reason, int(turn[1]) if turn else None), place)


def _translate(source_id: str, export: _Export) -> Game:
    _supported_variant(export)
    if not export.deck and export.seed:
        raise Unreadable(
            "it has a seed but no deck, and only hanab.live can shuffle by its seeds; "
            "export the game from the site, which writes the deck out"
        )
    if export.deck is None:
        raise Unreadable("not a hanab.live game: it has no deck")
    has_suit = bool(export.deck) and export.deck[0].suit is not None
    moves, is_terminated = translate(export.actions, export.first_player is not None, has_suit)
    return _game(source_id, export, bytes(map(_card_code, export.deck)), moves, is_terminated)


def _supported_variant(export: _Export) -> str:
    variant = variant_named(_variant(export)).name
    if export.characters:
        raise Unreadable("the option detrimentalCharacters is not supported")
    return variant


def _game(source_id: str, export: _Export, deck: bytes, moves: bytes, is_terminated: bool) -> Game:
    notes = bytes(export.notes)
    players: list[Any] = (
        export.players or export.player_names or [None] * (export.player_count or 0)
    )
    if export.unnamed_seats or "" in players:
        players = [
            None if export.unnamed_seats >> s & 1 else p or None for s, p in enumerate(players)
        ]
    game = (Game if export.seat_kinds is None else Exported)(
        source="hanab.live",
        source_id=source_id,
        has_own_id=export.has_own_id,
        players=players,
        variant=_supported_variant(export),
        deck=deck,
        moves=moves,
        start_seat=export.first_player or 0,
        is_terminated=is_terminated or export.end_condition in _TERMINATIONS,
        excluded_seats=export.excluded_seats,
        fallback_turns=export.fallback_turns,
        fallbacks=export.fallback_counts,
        move_seconds=export.move_seconds,
        recorded_score=export.score,
        tagged_seats=_tagged_seats(notes),
    )
    if export.options:
        _apply_options(game, export.options)
    mark_partial_deck(game, notes)
    if isinstance(game, Exported):
        _apply_own_keys(game, export)
    return game


def _apply_own_keys(game: Exported, export: _Export) -> None:
    """The keys that only cgap's exports have."""
    game.source, game.kinds = "cgap export", list(export.seat_kinds or ())
    if len(game.kinds) != len(game.players):
        raise Unreadable(f"seatKinds has {len(game.kinds)} seats, and players {len(game.players)}")
    if numbers := export.game_numbers:
        if len(numbers) != len(game.players):
            raise Unreadable(
                f"gameNumbers has {len(numbers)} seats, and players {len(game.players)}"
            )
        game.game_numbers, game.was_dated = numbers, export.was_dated
    if (seal := _SEAL.fullmatch(str(export.seal))) and seal[2] == checksum_of(game):
        game.export_id = int(seal[1], 16)


def checksum_of(game: Game) -> str:
    """Follows the export id in the `seal` key, so that an edited game counts as a new one."""
    told = (game.source_id, game.players, game.deck, game.moves)
    return f"{fingerprint_of('', told) >> 32:08x}"


def _variant(heading: _Heading) -> str:
    options = heading.options or {}
    name = options.get("variant") or options.get("variantName") or heading.variant
    if not name and (number := options.get("variantId") or options.get("variantID")):
        try:
            return variant_numbered(msgspec.convert(number, int, strict=False)).name
        except msgspec.ValidationError:
            raise Unreadable(f"the variant's id {number!r:.40} is not a number") from None
    return str(name or STANDARD_VARIANT)


def _apply_options(game: Game, options: dict[str, Any]) -> None:
    extra_cards = 0
    for name, value in options.items():
        if not value or name in _NOT_RULES:
            continue
        if name == "startingPlayer" and type(value) is int:
            game.start_seat = value
        elif name == "handSize" and type(value) is int:
            game.hand_size = value
        elif name in OPTION_BITS and value is True:
            game.rules |= OPTION_BITS[name]
        elif name in ("oneExtraCard", "oneLessCard") and value is True:
            extra_cards += 1 if name == "oneExtraCard" else -1
        else:
            raise Unreadable(f"the option {name} = {value!r:.40} is not supported")
    if extra_cards:
        game.hand_size = usual_hand_size(len(game.players)) + extra_cards


# Nearly every card has been seen before, and a look-up costs less than a translation.
@lru_cache(maxsize=4096)
def _card_code(card: _Card) -> int:
    suit = card.suit_index if isinstance(card.suit_index, int) else card.suit
    if suit is None and card.suit_index is None:
        raise Unreadable("impossible deck: a card has no suitIndex")
    return card_code(suit or 0, card.rank)  # The site may leave out a suitIndex of 0.


def _tagged_seats(notes: bytes) -> int:
    if notes.find(_BOT_TAG) < 0:  # Quicker than `in`, which first tries for an integer.
        return 0
    try:
        by_seat = msgspec.json.decode(notes, type=list[msgspec.Raw])
    except msgspec.DecodeError:
        return 0
    return sum(1 << seat for seat, written in enumerate(by_seat[:6]) if _BOT_TAG in bytes(written))


READER = Reader("hanab.live JSON", recognises, read, split=json_records.split)
