"""Any program as an agent: `exec:COMMAND`, which reads and writes one JSON object a line."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from cgap.agents.external.messages import HELLO, Messages
from cgap.agents.external.process import AgentProcess, ExternalAgent, Launch
from cgap.agents.seats import AgentFailed, Seat, SeatContext, Traits
from cgap.base.errors import CgapError
from cgap.hanabi.game import Game, hash64

MOST_GAMES_AT_ONCE = 256
# Requests go out in chunks, two at a time, so that the program works while the next is written.
# That many answers fit in a pipe, so the two sides never wait for each other to read.
_CHUNK, _LONGEST_ANSWER = 16, 2000
_LONGEST_NAME = 60


class _Answer(msgspec.Struct, gc=False):
    move: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None = None
    # Whether the move is made for want of a real answer.
    fallback: bool = False
    # In place of a move: send the request again with this vector, and every later one too.
    want: Literal["vector", "jaxmarl-vector"] | None = None
    games_at_once: Annotated[int, msgspec.Meta(ge=1)] | None = None


_decode = msgspec.json.Decoder(_Answer).decode


def words_of(command: str) -> list[str]:
    """Split as a shell would, though no shell runs it."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise CgapError(f"cannot read the command {command!r}: {error}") from error
    if not words:
        raise CgapError("exec: takes a command, as in 'exec:node bot.js'")
    return [str(Path(word).expanduser()) if word.startswith("~/") else word for word in words]


def name_of(command: str) -> str:
    """An agent's name is published, so it leaves out where on this machine its files are."""
    words = (Path(word).name if Path(word).is_absolute() else word for word in words_of(command))
    name = " ".join(" ".join(words).split())
    if len(name) > _LONGEST_NAME:
        name = f"{name[: _LONGEST_NAME - 7]}+{hash64(name.encode()) >> 40:06x}"
    return f"exec:{name}"


class Program(AgentProcess):
    def __init__(self, launch: Launch) -> None:
        words = words_of(launch.spec)
        try:
            super().__init__(words, launch)
        except OSError as error:
            raise CgapError(f"cannot start {words[0]}: {error.strerror}") from error
        self.vector: str | None = None
        self.games_at_once = MOST_GAMES_AT_ONCE
        self._game_numbers = count()
        self._batch: tuple[Sequence[Game] | None, list[int]] = (None, [])
        self.send(HELLO)

    def numbers_of(self, games: Sequence[Game]) -> list[int]:
        """A number for each game, new to this process, and the same for each seat that it has."""
        if self._batch[0] is not games:
            self._batch = games, [next(self._game_numbers) for _ in games]
        return self._batch[1]

    def tell(self, messages: bytes) -> None:
        self.is_awaited = True
        self.send(messages)
        self.is_awaited = False

    def ask(self, games: Sequence[int], requests: Iterator[bytes]) -> list[_Answer]:
        """The answer in each game. It has no move where the program wants a vector first."""
        self.is_awaited = True
        answers: list[_Answer] = []
        for n_sent in range(0, len(games), _CHUNK):
            self.send(b"".join(islice(requests, _CHUNK)))
            answers += map(self._answer, games[len(answers) : n_sent])
        answers += map(self._answer, games[len(answers) :])
        self.is_awaited = False
        return answers

    def _answer(self, game: int) -> _Answer:
        while (line := self.answers.readline(_LONGEST_ANSWER)).isspace():
            pass
        if not line:
            advice = ". Does it flush its output?" * (self.has_timed_out and not self.n_answers)
            raise AgentFailed(self.why_it_ended() + advice, game)
        self.n_answers += 1
        try:
            answer = _decode(line)
            if answer.move is None and answer.want is None:
                raise msgspec.ValidationError("it has no move")
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise AgentFailed(_not_an_answer(line, error), game) from None
        self.vector = answer.want or self.vector
        self.games_at_once = min(answer.games_at_once or self.games_at_once, MOST_GAMES_AT_ONCE)
        return answer


def _not_an_answer(line: bytes, error: Exception) -> str:
    if len(line) == _LONGEST_ANSWER:
        return f"wrote a line of more than {_LONGEST_ANSWER:,} bytes"
    shown = line.decode(errors="replace").strip()
    return (
        f'answered {shown!r:.80}, and not {{"move": NUMBER}} ({error}). '
        "Anything but answers must go to stderr"
    )


class ProgramAgent(ExternalAgent[Program]):
    def _start(self) -> Program:
        return Program(self.launch)

    def traits(self) -> Traits:
        return Traits(games_at_once=self.process.games_at_once, starts_small=True)

    def sit(self, context: SeatContext) -> Seat:
        return _ProgramSeat(self.process, context)


class _ProgramSeat(Seat):
    def __init__(self, program: Program, context: SeatContext) -> None:
        self._program, self._environment = program, context.environment
        self._messages = Messages(context, program.numbers_of(context.games))
        self.fallbacks: list[tuple[int, int]] = []
        program.tell(self._messages.starts())

    def choose(self) -> np.ndarray:
        program, live = self._program, self._environment.live.tolist()
        vector = program.vector
        moves = self._ask(live, range(len(live)))
        if None in moves and program.vector != vector:
            rows = [row for row, move in enumerate(moves) if move is None]
            for row, move in zip(rows, self._ask([live[r] for r in rows], rows), strict=True):
                moves[row] = move
        if None in moves:
            raise AgentFailed("asked for a vector that it had been sent", live[moves.index(None)])
        return np.array(moves)

    def _ask(self, games: Sequence[int], rows: Iterable[int]) -> list[int | None]:
        environment = self._environment
        answers = self._program.ask(games, self._messages.requests(rows, self._program.vector))
        for game, answer in zip(games, answers, strict=True):
            if answer.fallback and answer.move is not None:
                if answer.move // environment.hand_size == 1:
                    raise AgentFailed(
                        "gave a play as a fallback, and not a hint or a discard", game
                    )
                self.fallbacks.append((game, environment.turn))
        return [answer.move for answer in answers]

    def notice(self, games: np.ndarray, numbers: np.ndarray) -> None:
        self._messages.note(games, numbers)

    def finish(self) -> None:
        self._program.tell(self._messages.ends())
