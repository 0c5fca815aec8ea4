"""The pages of a hosted study.

    /?PROLIFIC_PID=ID   the recruiter's link, which asks for consent
    /join/TOKEN         a secret link: a lab's, or one that lets a participant back in
    /study              whatever the participant does next
    /games/N/           their latest game, with the routes of `cgap.server.routes`
    /stop               leaves the study
    /researcher/SECRET/ see `researcher`

A cookie says who asks. Nothing is recorded of anyone before they consent.
"""

import hashlib
import hmac
import re
import secrets
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from cgap.server.pages import neutral_names, render
from cgap.server.partners import Partner
from cgap.server.routes import HEADERS, GamePage, table_routes
from cgap.server.study.guard import NewcomerLimit, RateLimit, read_form
from cgap.server.study.progress import Progress, Step
from cgap.server.study.questions import LONGEST_ANSWER, QUIZ, n_wrong
from cgap.server.study.records import Participant, Records
from cgap.server.study.researcher import researcher_routes
from cgap.server.study.settings import Ending

_RECRUITER_ID = re.compile(r"[A-Za-z0-9][\w.@-]{0,99}", re.ASCII)
_TOKEN = re.compile("[0-9a-f]{32}")
# Prolific's id for one submission. Only its participant has it, so it lets them change browsers.
_SESSION_PARAMETER = "SESSION_ID"
_COOKIE_SECONDS = 30 * 24 * 3600
_USE_YOUR_LINK = "Please open the link that you were given for this study, and allow cookies."
_BOTH = ["GET", "POST"]


class StudySite:
    def __init__(self, records: Records, partners: Sequence[Partner], is_rehearsal: bool) -> None:
        self._is_rehearsal = is_rehearsal
        self._records, self._setup, self._settings = records, records.setup, records.setup.settings
        self._progress, self._links = Progress(records, partners), records.setup.links()
        # Two studies on one machine share a browser's cookies.
        self._cookie = f"cgap-{self._setup.secret_for('cookie')[:8]}"
        self._newcomers = NewcomerLimit(self._settings.per_address)
        self._style = render("study/study.css")
        self.app = Starlette(
            routes=[
                Mount("/games/{number:int}", routes=table_routes(self._game_page)),
                Route("/", self._entrance, methods=_BOTH),
                Route("/join/{token}", self._join),
                Route("/study", self._study, methods=_BOTH),
                Route("/stop", self._stop, methods=_BOTH),
                Route("/study.css", self._stylesheet),
                *researcher_routes(records),
            ],
            middleware=[Middleware(RateLimit, self._player_of)],
            exception_handlers={HTTPException: self._refusal},
        )

    async def _entrance(self, request: Request) -> Response:
        form = await read_form(request) if request.method == "POST" else {}
        token, who = request.cookies.get(self._cookie, ""), self._who(request)
        recruiter_id = self._recruiter_id(request, token)
        if recruiter_id is None:
            return _redirect("/study") if who else self._page("message", text=_USE_YOUR_LINK)
        session = request.query_params.get(_SESSION_PARAMETER, "")
        session_hash = hashlib.sha256(session.encode()).hexdigest() if session.isalnum() else None
        if known := self._records.recruit(recruiter_id):
            is_same_session = hmac.compare_digest(known["session_hash"] or "-", session_hash or "")
            if known["token"] != token and not is_same_session:
                raise HTTPException(
                    403,
                    "This study has already been begun under your id. Please go on in the browser "
                    "that you began in, or ask the researcher for a new link.",
                )
            return self._with_cookie(request, known["token"], _redirect("/study"))
        if who:
            raise HTTPException(403, "This browser has already been used to take part.")
        if self._records.is_full():
            return self._end_page("full")
        if form.get("_consent") == "no":
            return self._end_page("no_consent")
        if form.get("_consent") == self._settings.consent_version:
            if not _TOKEN.fullmatch(token):
                raise HTTPException(403, _USE_YOUR_LINK)
            if not self._links:
                self._newcomers.admit(request, recruiter_id)
            # A rehearsal's records are not kept, so only its ids can join it with a made-up sheet.
            player = recruiter_id if self._is_rehearsal else f"P-{secrets.token_hex(5)}"
            await self._records.enrol(player, token, recruiter_id, session_hash)
            return _redirect("/study")
        # The token is set before it is saved, so that a lost reply locks nobody out.
        token = token if _TOKEN.fullmatch(token) else secrets.token_hex(16)
        return self._with_cookie(request, token, self._page("consent"))

    def _recruiter_id(self, request: Request, token: str) -> str | None:
        if self._links:
            return self._links.get(token)
        given = request.query_params.get(self._settings.id_parameter, "").strip()
        if given and not _RECRUITER_ID.fullmatch(given):
            raise HTTPException(400, f"The id in this link is not valid. {_USE_YOUR_LINK}")
        return given or None

    async def _join(self, request: Request) -> Response:
        token = request.path_params["token"]
        if token not in self._links and not self._records.with_token(token):
            raise HTTPException(404, "This link is not valid. Please check that it is complete.")
        return self._with_cookie(request, token, _redirect("/"))

    async def _study(self, request: Request) -> Response:
        form = await read_form(request) if request.method == "POST" else None
        who = self._participant(request)
        step = self._progress.step_of(who)
        if form is not None:
            is_current = form.get("_step") == step.name
            return await self._take(who, step, form) if is_current else _redirect("/study")
        if step.kind == "finish":
            await self._progress.finish(who)
            return _redirect("/study")
        if step.kind == "game":
            return _redirect(f"/games/{step.number + 1}/")
        return self._end_page(who.ending) if who.ending else self._step_page(who, step)

    async def _take(self, who: Participant, step: Step, form: Mapping[str, str]) -> Response:
        questions = QUIZ if step.kind == "quiz" else step.questions
        if missing := [question.name for question in questions if question.is_unanswered(form)]:
            return self._step_page(who, step, form, missing=missing)
        answers = {question.name: question.answer_in(form) for question in questions}
        if step.kind == "ready":
            await self._progress.deal(who, step.number)
        elif step.kind == "questions":
            n_failed = n_wrong(questions, answers)
            await self._records.add_answers(who.player, step.name, answers, n_failed)
        elif step.kind == "quiz":
            wrong = [question.name for question in QUIZ if n_wrong([question], answers)]
            await self._records.mark_quiz(who, is_passed=not wrong)
            if wrong and step.number + 1 < self._settings.quiz_attempts:
                return self._step_page(who, Step("quiz", step.number + 1), form, wrong=wrong)
        return _redirect("/study")

    async def _stop(self, request: Request) -> Response:
        form = await read_form(request) if request.method == "POST" else None
        who = self._participant(request)
        if self._progress.step_of(who).kind in ("finish", "end"):
            return _redirect("/study")
        if form is None:
            return self._page("stop")
        await self._progress.end(who, "quit")
        return _redirect("/study")

    async def _game_page(self, request: Request) -> GamePage:
        who, number = self._participant(request), request.path_params["number"] - 1
        if who.ending or number != self._records.latest_game(who.player):
            if request.url.path.endswith("/"):
                raise HTTPException(303, headers={"Location": "/study"})
            raise HTTPException(404, "That game is not yours to play now.")
        return GamePage(
            self._progress.game(who, number),
            heading=f"Game {number + 1} of {self._settings.n_games}",
            names=self._partner_names(number),
            next_url="/study",
            leave_url="/stop",
        )

    def _partner_names(self, game: int) -> list[str]:
        """By the order in which they are met, so that a name says nothing of the arm."""
        settings = self._settings
        if settings.n_games == settings.games:
            return neutral_names(settings.n_players)
        name = f"Partner {ascii_uppercase[game // settings.games]}"
        seats = range(1, settings.n_players)
        return [f"{name}{n}" for n in seats] if len(seats) > 1 else [name]

    def _step_page(
        self,
        who: Participant,
        step: Step,
        form: Mapping[str, str] | None = None,
        missing: Sequence[str] = (),
        wrong: Sequence[str] = (),
    ) -> Response:
        played = self._progress.games_of(who, step.number if step.kind == "ready" else 0)
        return self._page(
            step.kind,
            422 if missing else 200,
            step=step,
            questions=QUIZ if step.kind == "quiz" else step.questions,
            given={"form": form or {}, "missing": missing, "wrong": wrong},
            longest_answer=LONGEST_ANSWER,
            names=self._partner_names(0 if step.kind == "quiz" else step.number),
            scores=[sum(game.table().stacks) for game in played],
        )

    def _end_page(self, ending: Ending) -> Response:
        code, url = self._setup.code_for(ending), self._settings.completion_url
        url = url and url.replace("{code}", quote(code, safe=""))
        return self._page("end", ending=ending, code=code, url=url)

    def _page(self, name: str, status: int = 200, **context: Any) -> Response:
        page = render(f"study/{name}.html", page=name, settings=self._settings, **context)
        return HTMLResponse(page, status, HEADERS)

    async def _stylesheet(self, _request: Request) -> Response:
        return Response(self._style, media_type="text/css", headers=HEADERS)

    async def _refusal(self, _request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        response = self._page("message", error.status_code, text=error.detail)
        response.headers.update(error.headers or {})
        return response

    def _who(self, request: Request) -> Participant | None:
        return self._records.with_token(request.cookies.get(self._cookie, ""))

    def _player_of(self, request: Request) -> str | None:
        return who.player if (who := self._who(request)) else None

    def _participant(self, request: Request) -> Participant:
        if who := self._who(request):
            return who
        raise HTTPException(403, _USE_YOUR_LINK)

    def _with_cookie(self, request: Request, token: str, response: Response) -> Response:
        is_https = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
        response.set_cookie(self._cookie, token, _COOKIE_SECONDS, secure=is_https, httponly=True)
        return response


def _redirect(path: str) -> Response:
    return RedirectResponse(path, 303, HEADERS)
