"""A hosted study, through its routes and into the lake."""

import asyncio
import csv
import html
import random
import re
import shlex
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import pyarrow as pa
import pytest
from click.testing import CliRunner
from helpers import ROOT, load, rows, tuples, value
from hosted import careful_move, kill_repeatedly, write_study
from naive import random_game

import cgap
from cgap.base.paths import store_path
from cgap.cli import cli
from cgap.server.study import guard
from cgap.server.study.hosting import opened_site
from cgap.server.study.researcher import researcher_path
from cgap.server.study.storing import store_study, storing_meanwhile
from cgap.server.study.summary import take_snapshot
from cgap.server.study.visitor import Visitor
from cgap.store.hosted import connect, records_path

QUESTIONS = [
    {"name": "liking", "text": "Did you like it?", "after": "partner", "scale": ["No", "Yes"]},
    {"name": "attention", "text": "Choose b.", "choices": ["a", "b"], "correct": "b"},
    {"name": "remarks", "text": "Anything <else>?", "optional": True},
]
PASSED_QUIZ = {"hidden": "1", "fits": "3", "fails": "2", "hint": "2"}


class Site:
    def __init__(self, app, records, run):
        self.app, self.records, self.run, self.setup = app, records, run, records.setup

    def visitor(self, name, *, is_careful=False, link=None, cookies=None, **habits):
        """By default they play cards blindly, which soon ends a game."""
        rng = random.Random(name)

        async def choose(_, legal):
            return careful_move(legal, rng) if is_careful else 5

        transport = httpx.ASGITransport(self.app)
        client = httpx.AsyncClient(transport=transport, base_url="http://test", cookies=cookies)
        link = link or f"/?PROLIFIC_PID={name}"
        return Visitor(client, self.setup.settings, link, choose, rng, **habits)

    def send(self, name, **habits):
        visitor = self.visitor(name, **habits)
        visitor.code = self.run(visitor.take_part())
        return visitor

    def get(self, visitor, url):
        return self.run(visitor.client.get(url, follow_redirects=True))

    def post(self, visitor, url, data=None, **options):
        return self.run(visitor.client.post(url, data=data, follow_redirects=True, **options))

    def consent(self, visitor):
        url = str(self.get(visitor, visitor.link).url)
        return self.post(visitor, url, {"_consent": self.setup.settings.consent_version})

    def entries(self):
        return {entry.recruiter_id: entry for entry in take_snapshot(self.records.path).entries}

    def store(self, is_serving=True):
        store_study(store_path(), self.records.path, is_serving=is_serving)


@contextmanager
def hosting(stop=None, dataset="pilot", **host):
    settings, path = write_study(**host), records_path(store_path(), dataset)
    with asyncio.Runner() as runner, opened_site(path, dataset, settings, stop) as (site, records):
        yield Site(site.app, records, runner.run)


def code_in(page):
    return re.search(r'id="code">(.*?)<', page.text)[1]


def test_each_way_of_ending_has_its_own_code():
    with hosting(
        questions=QUESTIONS, participants=2, quiz_attempts=2, codes={"quit": "Q1"}
    ) as site:
        codes = {"quit": site.send("quitter", n_moves_left=1, says_goodbye=True).code}
        site.get(refuser := site.visitor("refuser"), refuser.link)
        codes["no_consent"] = code_in(site.post(refuser, refuser.link, {"_consent": "no"}))
        site.consent(failer := site.visitor("failer"))
        for _ in range(2):  # A double click is one attempt.
            page = site.post(failer, "/study", PASSED_QUIZ | {"_step": "quiz-0", "fits": "1"})
            assert "1 attempt left" in page.text
        page = site.post(failer, "/study", PASSED_QUIZ | {"_step": "quiz-1", "fits": "1"})
        codes["failed_quiz"] = code_in(page)
        codes["completed"] = site.send("good").code
        codes["failed_attention"] = site.send("sleepy", is_attentive=False).code
        codes["full"] = site.send("late").code
        assert codes == {ending: site.setup.code_for(ending) for ending in codes}
        assert len(set(codes.values())) == 6 and codes["quit"] == "Q1"
        assert set(site.entries()) == {"quitter", "failer", "good", "sleepy"}


def test_a_place_is_refilled_when_its_holder_quits_or_idles():
    with hosting(design="between") as site:
        site.send("quitter", n_moves_left=1, says_goodbye=True)
        site.send("idler", n_moves_left=1)
        site.send("second", n_moves_left=1)
        with closing(connect(site.records.path)) as connection:
            connection.execute("update participants set seen_at = 0 where place = 0")
        site.send("third", n_moves_left=1)
        places = {name: entry.who.place for name, entry in site.entries().items()}
        assert places == {"quitter": 0, "idler": 0, "second": 1, "third": 0}


def test_nobody_gets_in_where_they_do_not_belong():
    with hosting() as site:
        ada = site.send("ada", link="/?PROLIFIC_PID=ada&SESSION_ID=s1", n_moves_left=1)
        other = site.visitor("other")
        for url in ("/?PROLIFIC_PID=ADA", "/?PROLIFIC_PID=ada&SESSION_ID=s2", "/games/1/state"):
            assert site.get(other, url).status_code == 403
        for url in ("/researcher/é/", "/researcher/0/payments.csv", "/join/0"):
            assert site.get(ada, url).status_code == 404
        assert site.get(other, "/?PROLIFIC_PID==1%2B1").status_code == 400
        assert site.get(ada, "/?PROLIFIC_PID=again").status_code == 403
        assert site.get(ada, "/games/2/state").status_code == 404
        elsewhere = {"sec-fetch-site": "cross-site"}
        assert site.post(ada, "/stop", headers=elsewhere).status_code == 403
        assert site.post(ada, "/study", {"a": "x" * 300_000}).status_code == 413
        page = site.get(other, ada.link)  # Her own link, in another browser.
        assert page.url.path == "/games/1/" and "Partner A" in page.text
        assert "piers" not in page.text and "iggi" not in page.text
        assert [(name, len(e.games)) for name, e in site.entries().items()] == [("ada", 1)]


def test_too_many_requests_hold_up_only_their_sender(monkeypatch):
    with hosting() as site:
        ada, bob = site.send("ada", n_moves_left=1), site.send("bob", n_moves_left=1)
        monkeypatch.setattr(guard, "MOST_REQUESTS", 3)
        monkeypatch.setattr(guard, "WINDOW_SECONDS", 1e12)
        assert [site.get(ada, "/stop").status_code for _ in range(4)] == [200, 200, 200, 429]
        assert site.get(bob, "/stop").status_code == 200


@pytest.mark.parametrize(
    ("address", "n_admitted"),
    [("9.9.9.{n}, 8.8.8.8", 2), ("2600::{n}", 2), ("8.8.8.{n}", 4), ("192.168.0.7", 4)],
)
def test_only_a_few_ids_begin_from_one_address(address, n_admitted):
    with hosting(per_address=2) as site:
        for n in (1, 2, 3, 4):
            visitor = site.visitor(f"id{n}")
            visitor.client.headers["x-forwarded-for"] = address.format(n=n)
            assert site.consent(visitor).status_code == (200 if n <= n_admitted else 403)
        assert len(site.entries()) == n_admitted


def test_a_participant_can_leave_during_a_game():
    with hosting() as site:
        assert 'href="/stop"' in site.get(site.send("ada", n_moves_left=1), "/games/1/").text


@pytest.mark.parametrize("is_stopping", [True, False])
def test_an_agent_that_dies_with_the_server_ends_no_game(is_stopping):
    killed = "import os\ndef act(seen):\n    os.kill(os.getpid(), 15)\n"
    Path("bot.py").write_text(killed)
    with hosting(stop := threading.Event(), agents=["bot.py:act"]) as site:
        ada = site.send("ada", n_moves_left=1)
        if is_stopping:
            stop.set()
        with suppress(TimeoutError):
            asked = ada.client.post("/games/1/next", json={"turn": 1})
            site.run(asyncio.wait_for(asked, 1 if is_stopping else None))
        assert site.entries()["ada"].games[0].is_over != is_stopping


def test_a_study_without_games_says_that_nobody_has_played():
    with hosting() as site:
        site.store()
    with pytest.raises(cgap.CgapError, match=r"nobody has played a whole game of pilot yet\.$"):
        cgap.report(study="study.toml")


def test_a_lab_link_admits_one_participant_and_an_id_none():
    with hosting(links=2) as site:
        stranger = site.visitor("stranger")
        assert 'data-page="message"' in site.consent(stranger).text
        page = site.get(stranger, researcher_path(site.setup)).text
        first, _ = re.findall(r"/join/\w+", page)
        assert site.send("a", link=first).code == site.send("b", link=first).code
        assert [(name, len(e.games)) for name, e in site.entries().items()] == [("pilot-001", 2)]


def test_answers_are_checked_and_stay_text():
    with hosting(agents=["piers"], questions=QUESTIONS[1:]) as site:
        ada, markup = site.visitor("ada"), "</textarea><script>'; --"
        site.consent(ada)
        site.post(ada, "/study", PASSED_QUIZ | {"_step": "quiz-0"})
        site.post(ada, "/study", {"_step": "ready-0"})
        site.run(ada._play("/games/1/", 0))
        form = {"_step": "questions-end-0", "remarks": markup}
        page = site.post(ada, "/study", form | {"attention": "3"})
        assert page.status_code == 422 and "Please answer" in page.text
        assert "<script>" not in page.text and "&lt;script&gt;" in page.text
        assert site.setup.code_for("completed") not in page.text
        for choice in "21":  # The first counts.
            page = site.post(ada, "/study", form | {"attention": choice})
        assert code_in(page) == site.setup.code_for("completed")
        (answers,) = site.entries()["ada"].answers.values()
        assert answers == {"attention": "b", "remarks": markup}


def test_after_a_crashed_agent_the_participant_is_paid():
    Path("bad.py").write_text("def act(seen):\n    raise ValueError('<oops>')\n")
    with hosting(agents=["bad.py:act", "piers"], bonus_per_point=0.5) as site:
        ada, own = site.send("ada", is_careful=True), researcher_path(site.setup)
        site.send("bob", n_moves_left=1, says_goodbye=True)
        assert ada.code == site.setup.code_for("agent_failed")
        assert "&lt;oops&gt;" in site.get(ada, own).text
        assert site.get(ada, own + "approvals.txt").text == "ada\n"
        paid, _ = csv.DictReader(site.get(ada, own + "payments.csv").text.splitlines())
        points = sum(game.table()["score"] for game in site.entries()["ada"].games)
        assert float(paid["bonus"]) == points / 2
        assert site.get(ada, own + "bonuses.txt").text == f"ada,{points / 2:.2f}\n" * bool(points)


def test_a_running_study_keeps_its_design_and_each_version_of_its_consent():
    with hosting(consent="First") as site:
        site.send("ada", n_moves_left=1)
        with pytest.raises(cgap.CgapError, match="another `cgap host`"), hosting():
            pass
    with pytest.raises(cgap.CgapError, match="`games` has changed"), hosting(games=2):
        pass
    with hosting(consent="Second") as site:
        site.send("bob", n_moves_left=1)
        texts = take_snapshot(site.records.path).consents
        assert [texts[e.who.consent_version] for e in site.entries().values()] == [
            "First",
            "Second",
        ]


@pytest.mark.slow
def test_a_game_that_goes_on_after_a_restart_is_stored_once():
    with hosting(questions=QUESTIONS) as site:
        site.send("bob")
        ada = site.send("ada", is_careful=True, n_moves_left=2)
        site.store()
        assert tuples("select count(*), count_if(is_completed) from games") == [(2, 2)]
        site.store(is_serving=False)
        assert tuples("select count(*), count_if(is_completed) from games") == [(3, 2)]
        begun = site.entries()["ada"].games[0]
    with hosting(questions=QUESTIONS) as site:
        site.send("ada", cookies=ada.client.cookies)
        site.store()
        ended = site.entries()["ada"].games[0]
    assert ended.id == begun.id and ended.moves[:3] == begun.moves[:3]
    assert tuples("select count(*), count_if(is_completed) from games") == [(4, 4)]
    assert value("select count(liking) from added.pilot_games") == 4
    assert value("select bool_and(move_seconds > 0) from plays")
    gaps = cgap.gap(study="study.toml", by=["arm", "partner"], where="actor_kind = 'human'")
    assert gaps["arm"].to_pylist() == gaps["partner"].to_pylist() == ["iggi", "piers"]


@pytest.mark.slow
def test_a_game_is_marked_if_its_agent_moves_otherwise_after_a_restart():
    agent = "def act(seen):\n    return seen.legal_moves[{}]\n"
    Path("bot.py").write_text(agent.format("-1"))
    with hosting(agents=["bot.py:act"]) as site:
        ada = site.send("ada", is_careful=True, n_moves_left=2)
        (begun,) = site.entries()["ada"].games
    Path("bot.py").write_text(agent.format("-1 - 1"))
    with hosting(agents=["bot.py:act"]) as site:
        site.send("ada", cookies=ada.client.cookies)
        site.send("bob")
        site.store()
        assert site.entries()["ada"].games[0].moves[:3] == begun.moves
    assert tuples("select diverged_at from added.pilot_games") == [(1,), (None,)]


@pytest.mark.slow
@pytest.mark.parametrize("is_stored", [True, False])
def test_an_erased_person_leaves_no_byte_and_does_not_come_back(is_stored):
    with hosting(questions=QUESTIONS) as site:
        site.send("stays5f3a")
        site.store()
        leaver = site.send("leaves77c1", n_moves_left=6)
        if is_stored:
            site.store(is_serving=False)
        entry = site.entries()["leaves77c1"]
        assert "server's records of pilot" in cgap.drop(person="leaves77c1")
        site.run(site.records.save_game(entry.who.player, 0, entry.games[0]))
        assert site.get(leaver, "/games/1/state").status_code == 403
        site.store(is_serving=False)
        assert list(site.entries()) == ["stays5f3a"]
        files = {path: path.read_bytes() for path in store_path().rglob("*") if path.is_file()}
    for text in ("leaves77c1", entry.who.player, entry.games[0].id):
        assert not [path for path, content in files.items() if text.encode() in content]
    assert {path.parent.name for path, data in files.items() if b"stays5f3a" in data} == {"hosted"}
    assert value("select count(*) from games") == len(rows("from added.pilot_games")) == 2
    assert len(rows("from added.pilot_participants")) == 1


@pytest.mark.slow
def test_another_process_stores_the_last_games_when_the_server_stops(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr("cgap.server.study.storing.store_study", None)  # Not this one.
    with hosting() as site, storing_meanwhile(store_path(), site.records.path):
        site.send("ada")
        site.send("bob", n_moves_left=1)
    assert tuples("select count(*), count_if(is_completed) from games") == [(3, 2)]


@pytest.mark.slow
def test_erasing_a_participant_spares_whoever_has_their_short_id_elsewhere():
    with hosting() as site:
        site.send("7", n_moves_left=1)
        player = site.entries()["7"].who.player
    cgap.add(pa.table({"player": ["7"]}), "others")
    cgap.drop(person=player)
    assert not site.entries() and rows("from added.others") == [{"player": "7"}]


def enrolled(ids, **host):
    """Their `player` names, in order."""
    with hosting(**host) as site:
        for recruiter_id in ids:
            site.consent(site.visitor(recruiter_id))
        return [site.entries()[recruiter_id].who.player for recruiter_id in ids]


def test_only_a_column_of_recruiters_ids_gets_the_players_names(capsys):
    ada, bob, _, seven = enrolled(["5f3aada", "77c1bob", "test", "7"])
    unchanged = {"remark": ["test", "fine", "fine", None], "rating": [7, 1, 2, 3]}
    sheet = {"Your ID please": ["5F3AADA ", "77c1bob", "stranger", None], **unchanged}
    added = cgap.add(pa.table(sheet | {"prolific_pid": [7, 8, 9, 9]}), "survey").to_pydict()
    assert added == {
        "Your ID please": [ada, bob, "stranger", None],
        **unchanged,
        "prolific_pid": [seven, "8", "9", "9"],
    }
    said = capsys.readouterr().err
    assert "Your ID please: replaced the ids of 2 participants of pilot" in said
    assert "remark" not in said and "rating" not in said


def test_an_id_that_is_also_a_name_in_other_logs_is_not_replaced_unasked():
    load([random_game(0, ("5f3aada", "bot"))], "earlier", agents="bot")
    (ada,) = enrolled(["5f3aada"])
    sheet = pa.table({"player": ["5f3aada"]})
    with pytest.raises(cgap.CgapError, match=r"played in earlier, and took part in pilot\. Say"):
        cgap.add(sheet, "survey")
    Path("earlier.toml").write_text('dataset = "earlier"')
    assert cgap.add(sheet, "before", study="earlier.toml") == sheet
    assert cgap.add(sheet, "after", study="study.toml")["player"].to_pylist() == [ada]


def test_the_study_file_settles_whose_ids_a_sheet_has():
    enrolled(["5f3aada"], dataset="earlier")
    tables = [{"name": "survey", "on": {"player": "desk"}}]
    ada, seven = enrolled(["5f3aada", "7"], study={"tables": tables})
    sheet = pa.table({"PROLIFIC_PID": ["5f3aada"], "desk": [7]})
    with pytest.raises(cgap.CgapError, match=r"earlier and pilot\. Say which study"):
        cgap.add(sheet, "survey")
    added = cgap.add(sheet, "survey", study="study.toml")
    assert added.to_pylist() == [{"PROLIFIC_PID": ada, "desk": seven}]


@pytest.mark.slow
def test_an_outside_survey_joins_by_recruiters_id_and_the_ids_stay_with_the_server():
    ids = ["5f3aada", "77c1bob", "09e4eve"]
    study = {
        "tables": [{"name": "survey", "on": {"player": "PROLIFIC_PID"}}],
        "exclude": {"inattentive": "survey.attention != 4"},
    }
    with hosting(study=study) as site:
        for recruiter_id in ids:
            site.send(recruiter_id)
        site.store()
        ada, bob, _ = (site.entries()[recruiter_id].who.player for recruiter_id in ids)
    cgap.add(pa.table({"PROLIFIC_PID": ids, "attention": [4, 2, 4]}), "survey")
    flow = {row["step"]: row["all"] for row in cgap.participants(study="study.toml").to_pylist()}
    assert (flow["Enrolled"], flow["Excluded: inattentive"], flow["Analysed"]) == (3, 1, 2)
    cgap.drop(person="09E4EVE")
    assert set(tuples("from added.survey")) == {(ada, 4), (bob, 2)}


@pytest.mark.slow
def test_a_killed_server_loses_no_acknowledged_move(tmp_path):
    n_moves, lost = kill_repeatedly(tmp_path, n_kills=2)
    assert n_moves and not lost


@pytest.mark.slow
def test_a_rehearsal_recovers_a_planted_difference_in_the_report():
    write_study(agents=["eger-full", "eger-intentional"])
    cgap.host("study.toml", rehearse=1)  # The next takes its place.
    hosted = cgap.host("study.toml", rehearse=12, plant=20)
    assert hosted.statuses == {"completed": 10, "quit": 1, "idle": 1}
    assert tuples("select dataset, count(*) from games group by all") == [
        ("pilot-rehearsal", hosted.n_games)
    ]
    page = cgap.report("pilot-rehearsal", study="study.toml").read_text(encoding="utf-8")
    title = r"arm eger-full minus arm eger-intentional is (\S+) \((\S+) to"
    difference, low = map(float, re.search(title, page).groups())
    assert low > 0 and difference == pytest.approx(20, abs=10)
    with pytest.raises(cgap.CgapError, match="give --dataset pilot-rehearsal"):
        cgap.gap(study="study.toml")
    chosen = {"study": "study.toml", "datasets": hosted.dataset, "where": "actor_kind = 'human'"}
    full, intentional = cgap.gap(**chosen)["gap"].to_pylist()
    assert 100 * (full - intentional) == pytest.approx(difference, abs=0.1)
    pasted = [shlex.split(html.unescape(code)) for code in re.findall("<pre>(cgap [^<]*)", page)]
    for words in {words[1]: words for words in pasted}.values():
        assert CliRunner().invoke(cli, words[1:]).exit_code == 0, words
    assert {"participants", "gap", "compare"} <= {words[1] for words in pasted}
    counted = cgap.query("select count(*) from games", study="study.toml", datasets=hosted.dataset)
    assert counted.fetchall() == [(hosted.n_games,)]
    erased = cgap.drop(person="scripted-1", study="study.toml", datasets=[hosted.dataset])
    assert "scripted-1: 2 games of pilot-rehearsal" in erased
