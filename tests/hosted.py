"""Hosted studies for tests and benchmarks: in this process, or in one that can be killed."""

import asyncio
import json
import os
import random
import socket
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import tomli_w

from cgap.base.study_file import read_study
from cgap.server.study.settings import read_settings
from cgap.server.study.summary import take_snapshot
from cgap.server.study.visitor import Visitor, new_client
from cgap.store.hosted import records_path


def write_study(folder=".", study=None, **host):
    host = {"agents": ["piers", "iggi"], "design": "within", "games": 1, "delay": 0} | host
    path = Path(folder) / "study.toml"
    path.write_text(tomli_w.dumps({"dataset": "pilot", **(study or {}), "host": host}))
    return read_settings(read_study(path))


def careful_move(legal, rng):
    """A hint or a discard, so that a two-player game lasts. Plays have the numbers 5 to 9."""
    return rng.choice([number for number in legal if not 5 <= number < 10])


def free_port():
    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        return listener.getsockname()[1]


@contextmanager
def server_process(folder, port):
    """`cgap host` on the folder's study and store, from when it serves until it is killed."""
    command = [sys.executable, "-m", "cgap", "host", "study.toml", "--port", str(port)]
    root = str(Path(__file__).parents[1])
    environment = os.environ | {"CGAP_STORE": str(Path(folder) / "store"), "PYTHONPATH": root}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        children, said = [], ""
        try:
            while "serving" not in said:
                line = process.stderr.readline()
                assert line, said
                said += line
            children = psutil.Process(process.pid).children(recursive=True)
            yield process
        finally:
            process.kill()
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()


def kill_repeatedly(folder, n_kills, n_people=6, seed=0):
    """Returns how many moves were acknowledged, and those of them that a kill lost."""
    settings, port = write_study(folder, games=200, agents=["piers", "eger-full"]), free_port()
    rng, cookies, acknowledged, lost = random.Random(seed), {}, {}, set()

    async def play(name, is_moving):
        async def note(reply):
            if reply.url.path.endswith(("/move", "/next")) and reply.status_code == 200:
                sent = json.loads(reply.request.content)
                game = int(reply.url.path.split("/")[2]) - 1
                acknowledged[name, game, sent["turn"]] = sent.get("move")
                is_moving.set()

        async def choose(_, legal):
            return rng.choice(legal)

        async with new_client(f"http://127.0.0.1:{port}") as client:
            client.cookies, client.event_hooks = cookies.get(name), {"response": [note]}
            with suppress(httpx.TransportError):
                await Visitor(client, settings, f"/?PROLIFIC_PID={name}", choose, rng).take_part()
            cookies[name] = client.cookies

    async def play_until_killed(process):
        is_moving = asyncio.Event()
        people = asyncio.gather(*(play(f"id{n}", is_moving) for n in range(n_people)))
        await asyncio.wait_for(is_moving.wait(), 120)
        await asyncio.sleep(rng.uniform(0, 1))
        process.kill()
        await people

    for _ in range(n_kills):
        with server_process(folder, port) as process:
            asyncio.run(play_until_killed(process))
        entries = take_snapshot(records_path(Path(folder) / "store", "pilot")).entries
        saved = {
            (entry.recruiter_id, number, turn): move
            for entry in entries
            for number, game in enumerate(entry.games)
            for turn, move in enumerate(game.moves)
        }
        for key, move in acknowledged.items():
            if key not in saved or move not in (None, saved[key]):
                lost.add(key)
    return len(acknowledged), sorted(lost)
