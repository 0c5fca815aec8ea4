"""What each participant does next. The records alone settle it, so it survives a restart."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from cgap.server.live import LiveGame
from cgap.server.partners import Partner
from cgap.server.record import GameRecord
from cgap.server.study.questions import Question
from cgap.server.study.records import Participant, Records
from cgap.server.study.settings import Ending

# A game that nobody has asked for in this many seconds leaves memory, and frees its agents.
_UNLOAD_AFTER = 3600


@dataclass(frozen=True)
class Step:
    kind: Literal["quiz", "ready", "game", "questions", "finish", "end"]
    # From 0: the attempt at the quiz, or the game. For questions, the game that they follow.
    number: int = 0
    # "partner" or "end", and the questions asked then.
    after: str = ""
    questions: Sequence[Question] = ()

    @property
    def name(self) -> str:
        """A form names its step, so that one sent twice or from an old tab changes nothing."""
        return "-".join(filter(None, (self.kind, self.after, str(self.number))))


class Progress:
    def __init__(self, records: Records, partners: Sequence[Partner]) -> None:
        self._records, self._settings = records, records.setup.settings
        self._assignment = records.setup.assignment()
        self._partners = {partner.name: partner for partner in partners}
        # By player, their latest game's number, the game, and when it was last asked for.
        self._live: dict[str, tuple[int, LiveGame, float]] = {}

    def step_of(self, who: Participant) -> Step:
        settings = self._settings
        if who.ending:
            return Step("end")
        if who.place is None:
            return Step("quiz", who.n_quiz_attempts)
        if (latest := self._records.latest_game(who.player)) is None:
            return Step("ready", 0)
        if not self.game(who, latest).is_over:
            return Step("game", latest)
        is_last, answered = latest + 1 == settings.n_games, self._records.failed_checks(who.player)
        for after, is_due in (("partner", (latest + 1) % settings.games == 0), ("end", is_last)):
            step = Step("questions", latest, after, settings.questions_after(after))
            if is_due and step.questions and step.name not in answered:
                return step
        return Step("finish") if is_last else Step("ready", latest + 1)

    def game(self, who: Participant, number: int) -> LiveGame:
        """`number` is that of their latest game."""
        loaded, game, _ = self._live.get(who.player, (None, None, None))
        if game is None or loaded != number:
            self._unload_idle_games()
            game = LiveGame(
                self._records.game(who.player, number),
                self._partners.values(),
                save=partial(self._records.save_game, who.player, number),
                delay=self._settings.delay,
            )
        self._live[who.player] = number, game, time.monotonic()
        return game

    async def deal(self, who: Participant, number: int) -> None:
        assert who.place is not None
        partner = self._partners[self._assignment.arm_of(who.place, number)]
        seats: list[str | Partner] = [partner] * self._settings.n_players
        seats[self._assignment.seat_in(number)] = who.player
        deck_seed = self._assignment.deck_seed(who.place, number)
        record = GameRecord.new(f"G-{secrets.token_hex(8)}", seats, deck_seed)
        await self._records.add_game(who.player, number, record)

    def games_of(self, who: Participant, n_games: int) -> list[GameRecord]:
        return [self._records.game(who.player, number) for number in range(n_games)]

    async def finish(self, who: Participant) -> None:
        if any(self._records.failed_checks(who.player).values()):
            await self.end(who, "failed_attention")
        elif any(game.failure for game in self.games_of(who, self._settings.n_games)):
            await self.end(who, "agent_failed")
        else:
            await self.end(who, "completed")

    async def end(self, who: Participant, ending: Ending) -> None:
        await self._records.end(who.player, ending)
        if live := self._live.pop(who.player, None):
            live[1].close()

    def _unload_idle_games(self) -> None:
        for player, (_, game, asked_at) in list(self._live.items()):
            if time.monotonic() - asked_at > _UNLOAD_AFTER:
                del self._live[player]
                game.close()
