"""How fast `cgap host` answers while many people play a trained agent.

    python tests/benchmarks/hosting.py [PEOPLE]
    python tests/benchmarks/hosting.py kills

The people share the machine with the server. Each thinks for 1 to 5 seconds, and the agent's delay
is the default, which is taken off its answers. `kills` kills the server twenty times instead.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections import defaultdict

import numpy as np
import psutil
from hosted import careful_move, free_port, kill_repeatedly, server_process, write_study

from cgap.server.study.visitor import Visitor, new_client

AGENT, DELAY, THINKING = "offbelief-4", 1.0, (1, 5)
ARRIVING, MEASURED = 10, 30


async def measure(settings, port, n_people, server):
    seconds, start = defaultdict(list), time.monotonic()

    class Timed(Visitor):
        async def send(self, url, form=None, json=None):
            sent = time.monotonic()
            reply = await super().send(url, form, json)
            if json and sent > start + ARRIVING:
                kind, delay = ("person", 0) if "move" in json else ("agent", DELAY)
                seconds[kind].append(time.monotonic() - sent - delay)
            return reply

    async def play(number):
        rng = random.Random(number)

        async def choose(_, legal):
            await asyncio.sleep(rng.uniform(*THINKING))
            return careful_move(legal, rng)

        await asyncio.sleep(0.8 * ARRIVING * number / n_people)
        async with new_client(f"http://127.0.0.1:{port}") as client:
            await Timed(client, settings, f"/?PROLIFIC_PID=id{number}", choose, rng).take_part()

    people = [asyncio.create_task(play(number)) for number in range(n_people)]
    await asyncio.sleep(ARRIVING)
    server.cpu_percent()
    ended, _ = await asyncio.wait(people, timeout=MEASURED, return_when=asyncio.FIRST_COMPLETED)
    assert not ended, f"someone stopped playing: {ended}"
    return seconds, server.cpu_percent()


def answer_times(folder, n_people):
    settings, port = write_study(folder, agents=[AGENT], games=100, delay=DELAY), free_port()
    with server_process(folder, port) as process:
        seconds, busy = asyncio.run(measure(settings, port, n_people, psutil.Process(process.pid)))
    seconds["all"] = [*seconds["person"], *seconds["agent"]]
    print(f"{n_people} people with {AGENT} for {MEASURED} s; the server used {busy:.0f}% of a core")
    print("moves by   count  median ms  95% ms  most ms  within 100 ms")
    for kind, values in seconds.items():
        median, high, most = 1000 * np.quantile(values, [0.5, 0.95, 1])
        quick = np.mean(np.array(values) < 0.1)
        print(f"{kind:8} {len(values):7} {median:10.1f} {high:7.1f} {most:8.1f} {quick:14.1%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        if sys.argv[1:] == ["kills"]:
            n_moves, lost = kill_repeatedly(temporary, 20)
            print(f"20 kills lost {len(lost)} of {n_moves:,} acknowledged moves")
        else:
            answer_times(temporary, int(sys.argv[1]) if sys.argv[1:] else 200)
