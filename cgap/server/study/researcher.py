"""The researcher's page, and the files with which participants are paid."""

import hmac
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from cgap.base.output import as_csv
from cgap.base.sql import Row
from cgap.server.pages import render
from cgap.server.routes import HEADERS
from cgap.server.study.records import DROPPED_OUT, Records, Setup
from cgap.server.study.settings import Ending
from cgap.server.study.summary import Entry, Snapshot, take_snapshot

# They did all that was asked. Anyone else is for the researcher to judge.
_APPROVED = ("completed", "agent_failed")
_PAYMENT_COLUMNS = (
    "recruiter_id", "player", "status", "code", "is_approved", "n_games", "points", "bonus",
    "minutes", "n_failed_checks",
)  # fmt: skip


def researcher_path(setup: Setup) -> str:
    return f"/researcher/{setup.secret_for('researcher')}/"


def researcher_routes(records: Records) -> list[Route]:
    """They are not `async`, so Starlette runs them in a thread, beside the games."""

    def snapshot_for(request: Request) -> Snapshot:
        secret = records.setup.secret_for("researcher")
        if not hmac.compare_digest(request.path_params["secret"].encode(), secret.encode()):
            raise HTTPException(404)
        return take_snapshot(records.path)

    def page(request: Request) -> Response:
        snapshot = snapshot_for(request)
        setup, entries = snapshot.setup, snapshot.entries
        tokens = {entry.who.token for entry in entries}
        html = render(
            "study/researcher.html",
            page="researcher",
            settings=setup.settings,
            snapshot=snapshot,
            by_order=_by_order(snapshot),
            by_arm=[_of_arm(snapshot, arm) for arm in setup.arms],
            unused_links={t: label for t, label in setup.links().items() if t not in tokens},
            codes={ending: setup.code_for(ending) for ending in get_args(Ending)},
            site=str(request.base_url),
        )
        return HTMLResponse(html, headers=HEADERS)

    def file(request: Request) -> Response:
        snapshot, name = snapshot_for(request), request.path_params["name"]
        files = _payment_files([_payment(snapshot.setup, entry) for entry in snapshot.entries])
        if name not in files:
            raise HTTPException(404)
        saved = {"Content-Disposition": "attachment"} if name.endswith(".csv") else {}
        return Response(files[name], media_type="text/plain", headers=HEADERS | saved)

    return [Route("/researcher/{secret}/", page), Route("/researcher/{secret}/{name}", file)]


def _by_order(snapshot: Snapshot) -> dict[tuple[str, ...], Counter[str]]:
    """How many people have each status. Those without a place come last."""
    counts = {order: Counter[str]() for order in (*snapshot.setup.assignment().orders, ())}
    for entry in snapshot.entries:
        counts[entry.partners][entry.status] += 1
    return counts


def _of_arm(snapshot: Snapshot, arm: str) -> Row:
    """A drop-out counts for the partner of their last game, or for their first if they had none."""
    entries, n_games = snapshot.entries, snapshot.setup.settings.games
    games = [game for entry in entries for game in entry.games if arm in game.players]
    left = [entry for entry in entries if entry.partners and entry.status in DROPPED_OUT]
    return {
        "arm": arm,
        "n_people": sum(any(arm in game.players for game in entry.games) for entry in entries),
        "n_games": len(games),
        "n_left": sum(e.partners[max(len(e.games) - 1, 0) // n_games] == arm for e in left),
        "failures": Counter(game.failure for game in games if game.failure),
        "n_diverged": sum(game.diverged_at is not None for game in games),
    }


def _payment(setup: Setup, entry: Entry) -> Row:
    who, points = entry.who, sum(sum(game.table().stacks) for game in entry.games)
    values = (
        entry.recruiter_id,
        who.player,
        entry.status,
        who.ending and setup.code_for(who.ending),
        entry.status in _APPROVED,
        sum(game.is_over for game in entry.games),
        points,
        f"{points * setup.settings.bonus_per_point:.2f}",
        round((who.seen_at - who.started_at) / 60, 1),
        entry.n_failed_checks,
    )
    return dict(zip(_PAYMENT_COLUMNS, values, strict=True))


def _payment_files(payments: Sequence[Row]) -> dict[str, str]:
    approved = [row for row in payments if row["is_approved"]]
    return {
        "payments.csv": as_csv(_PAYMENT_COLUMNS, [tuple(row.values()) for row in payments]),
        "approvals.txt": "".join(f"{row['recruiter_id']}\n" for row in approved),
        "bonuses.txt": "".join(
            f"{row['recruiter_id']},{row['bonus']}\n" for row in approved if float(row["bonus"])
        ),
    }
