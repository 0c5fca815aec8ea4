"""How fast moves are answered while many people play one agent, over HTTP on loopback.

    python tests/benchmarks/live_games.py [AGENT] [PEOPLE] [SECONDS]

Each person takes 2 seconds over a move on average. Agents have no delay, and nothing is saved.
"""

import asyncio
import json
import multiprocessing
import random
import sys
import threading
import time

import numpy as np
import psutil
from starlette.applications import Starlette
from starlette.routing import Mount

from cgap.server import loopback
from cgap.server.live import LiveGame
from cgap.server.partners import started_partners
from cgap.server.record import GameRecord
from cgap.server.routes import GamePage, table_routes


def serve(agent, ports):
    games = {}

    async def find(request):
        if (key := request.path_params["key"]) not in games:
            games[key] = LiveGame(GameRecord.new(key, ["person", partner], key), [partner])
        return GamePage(games[key])

    app = Starlette(routes=[Mount("/{key}", routes=table_routes(find))])
    with started_partners([agent], 2) as (partner,), loopback.listen(0) as listener:
        loopback.serve(
            app, listener, threading.Event(), lambda: ports.put(listener.getsockname()[1])
        )


async def ask(port, path, body=None):
    """httpx would take more of the two cores than the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    content = json.dumps(body) if body else ""
    request = (
        f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n{content}"
    )
    writer.write(request.encode())
    answer = await reader.read()
    writer.close()
    return json.loads(answer.partition(b"\r\n\r\n")[2])


async def play(port, person, until, waits):
    rng, state, n_games = random.Random(person), {"is_over": True}, 0
    while True:
        await asyncio.sleep(rng.uniform(0, 4))
        if time.monotonic() > until:
            return
        if state["is_over"]:
            n_games += 1
            state = await ask(port, f"/{person}-{n_games}/state")
        # No plays, so that games are long.
        move = rng.choice([number for number in state["legal"] if not 5 <= number < 10])
        start = time.perf_counter()
        await ask(port, f"/{person}-{n_games}/move", {"turn": state["turn"], "move": move})
        state = await ask(port, f"/{person}-{n_games}/next", {"turn": state["turn"] + 1})
        waits.append(1000 * (time.perf_counter() - start))


async def crowd(port, n_people, seconds):
    waits, until = [], time.monotonic() + seconds
    await asyncio.gather(*(play(port, person, until, waits) for person in range(n_people)))
    return waits


def main(agent="offbelief-4", n_people=200, seconds=60):
    ports = multiprocessing.Queue()
    (server := multiprocessing.Process(target=serve, args=(agent, ports))).start()
    try:
        port, process = ports.get(timeout=300), psutil.Process(server.pid)
        before = sum(process.cpu_times()[:2])
        waits = asyncio.run(crowd(port, int(n_people), float(seconds)))
        cpu = sum(process.cpu_times()[:2]) - before
    finally:
        server.terminate()
    median, p95, p99 = np.percentile(waits, [50, 95, 99])
    print(
        f"{len(waits):,} moves, each with the agent's reply: median {median:.0f} ms, 95% within "
        f"{p95:.0f} ms, 99% within {p99:.0f} ms; {1000 * cpu / len(waits):.1f} ms of CPU each"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
