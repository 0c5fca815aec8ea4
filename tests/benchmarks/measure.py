"""What the benchmarks share: timers, and a large file of games."""

import subprocess
import sys
import threading
import time
from itertools import product

import msgspec
import psutil

from cgap.agents.match import Match
from cgap.agents.roster import find_player
from cgap.ingest.formats.hanab_live_export import as_hanab_live


def best_time(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_cgap(store, *arguments):
    """Seconds, and the peak of the resident memory of the process and its workers in MB."""
    command = [sys.executable, "-m", "cgap", "--store", store, *arguments]
    start = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    is_done, sizes = threading.Event(), [0]

    def watch():
        while not is_done.wait(0.1):
            try:
                sizes.append(sum(p.memory_info().rss for p in (process, *process.children(True))))
            except psutil.Error:
                continue

    threading.Thread(target=watch).start()
    status = process.wait()
    is_done.set()
    assert status == 0, command
    return time.perf_counter() - start, max(sizes) / 1e6


def write_games(path, n_games, is_list=False):
    """Full-length games as hanab.live exports them: 2,500 different ones under fresh ids."""
    players = map(find_player, ("iggi", "piers", "bergh", "outer", "eger-intentional"))
    matches = [
        Match(pair, 1, str(n), range(100)) for n, pair in enumerate(product(players, repeat=2))
    ]
    exports = [as_hanab_live(game) for match in matches for game in match()]
    with path.open("wb") as file:
        file.write(b"[" * is_list)
        for number in range(n_games):
            names = [f"player{(number * step + step) % 997}" for step in (1, 31)]
            game = exports[number % len(exports)] | {"id": number, "players": names}
            file.write(b"," * (is_list and number > 0) + msgspec.json.encode(game) + b"\n")
        file.write(b"]" * is_list)
    return path
