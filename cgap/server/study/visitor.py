"""A scripted participant, who goes through a study's pages by HTTP as a browser would."""

import asyncio
import html
import random
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

import httpx

from cgap.base.errors import CgapError
from cgap.server.study.questions import QUIZ, Question
from cgap.server.study.settings import Settings

# Gets the game's number from 0, and the legal moves.
Chooser = Callable[[int, Sequence[int]], Awaitable[int]]


@dataclass
class Visitor:
    """`client` holds their cookie. Every method goes on from wherever the server says they are."""

    client: httpx.AsyncClient
    settings: Settings
    link: str
    choose: Chooser
    rng: random.Random
    # Of reloading the page and sending their move again, after each move.
    p_reload: float = 0
    is_attentive: bool = True
    # After this many moves they stop: by the button if `says_goodbye`, and else without a word.
    n_moves_left: float = float("inf")
    says_goodbye: bool = False

    async def take_part(self) -> str | None:
        """Returns their code, if they get one."""
        page = await self.send(self.link)
        while True:
            if game := re.fullmatch(r"/games/(\d+)/", page.url.path):
                await self._play(game[0], int(game[1]) - 1)
                if not self.n_moves_left and not self.says_goodbye:
                    return None
                page = await (self.send("/study") if self.n_moves_left else self.send("/stop", {}))
            elif code := re.search(r'id="code">(.*?)<', page.text):
                return html.unescape(code[1])
            elif step := re.search(r'name="_step" value="(.*?)"', page.text):
                page = await self.send("/study", {"_step": step[1]} | self._answers(step[1]))
            else:
                page = await self.send(str(page.url), {"_consent": self.settings.consent_version})

    async def send(self, url: str, form: Any = None, json: Any = None) -> httpx.Response:
        method = "GET" if form is None and json is None else "POST"
        while True:
            reply = await self.client.request(
                method, url, data=form, json=json, follow_redirects=True
            )
            if reply.status_code == httpx.codes.TOO_MANY_REQUESTS:
                await asyncio.sleep(float(reply.headers["retry-after"]))
            elif reply.is_success or reply.status_code == httpx.codes.CONFLICT:
                return reply
            else:
                raise CgapError(f"the server answered {reply.status_code} to {method} {url}")

    async def _play(self, path: str, number: int) -> None:
        state = (await self.send(f"{path}state")).json()
        while not state["is_over"] and self.n_moves_left:
            if not state["legal"]:
                state = (await self.send(f"{path}next", json={"turn": state["turn"]})).json()
                continue
            move = {"turn": state["turn"], "move": await self.choose(number, state["legal"])}
            state = (await self.send(f"{path}move", json=move)).json()
            self.n_moves_left -= 1
            if self.rng.random() < self.p_reload:
                await self.send(path)
                state = (await self.send(f"{path}move", json=move)).json()

    def _answers(self, step: str) -> dict[str, str]:
        kind, after, *_ = step.split("-")
        if kind == "quiz":
            return {question.name: self._answer(question, True) for question in QUIZ}
        questions = self.settings.questions_after(after)
        return {question.name: self._answer(question, self.is_attentive) for question in questions}

    def _answer(self, question: Question, is_right: bool) -> str:
        places = [
            str(place)
            for place, option in enumerate(question.options, 1)
            if question.correct is None or (option == question.correct) == is_right
        ]
        return self.rng.choice(places or ["1" if question.options else "A scripted answer."])


def new_client(site: str) -> httpx.AsyncClient:
    """For plain HTTP on this machine, so it needs no proxy and loads no certificates."""
    limits = httpx.Limits(keepalive_expiry=2)  # Sooner than the server closes a connection.
    return httpx.AsyncClient(
        base_url=site, trust_env=False, verify=False, timeout=None, limits=limits
    )
