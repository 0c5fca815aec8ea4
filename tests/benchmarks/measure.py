"""What the benchmarks share: timers, and a large file of games."""

import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from functools import cache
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


def gap_by_and_baselines(connection, plays, by=("actor",)):
    """The times of `gap_by`, of a bare group-by, and of that with each game kept apart."""
    means, keys = "avg(p_loss) as a, avg(is_loss::integer) as b", ", ".join(by)
    bare = f"select {keys}, {means} from {plays} group by {keys}"
    by_game = f"select sum(a + b) from ({bare}, game_id)"
    queries = f"from gap_by('{plays}', {list(by)})", bare, by_game
    rounds = [
        [best_time(lambda sql=sql: connection.execute(sql).fetchall(), 1) for sql in queries]
        for _ in range(7)
    ]
    return list(map(min, zip(*rounds, strict=True)))


@dataclass
class Run:
    """CPU seconds and peak resident memory are with the workers', but for those marked own."""

    seconds: float
    cpu: float
    own_cpu: float
    mb: float
    own_mb: float

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.mb / 1000:.1f} GB"


def run_cgap(store, *arguments):
    command = [sys.executable, "-m", "cgap", "--store", store, *arguments]
    start = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    is_done, sizes = threading.Event(), [[0]]

    def watch():
        while not is_done.wait(0.1):
            try:
                sizes.append(
                    [p.memory_info().rss / 1e6 for p in (process, *process.children(True))]
                )
            except psutil.Error:
                continue

    threading.Thread(target=watch, daemon=True).start()
    # Until it is reaped, the process can still be asked for its times.
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    seconds, times = time.perf_counter() - start, process.cpu_times()
    is_done.set()
    assert process.wait() == 0, command
    return Run(seconds, sum(times[:4]), sum(times[:2]), max(map(sum, sizes)), max(sizes)[0])


@cache
def _exports():
    players = map(find_player, ("iggi", "piers", "bergh", "outer", "eger-intentional"))
    matches = [
        Match(pair, 1, str(n), range(400)) for n, pair in enumerate(product(players, repeat=2))
    ]
    return [as_hanab_live(game) for match in matches for game in match()]


def write_games(path, n_games, is_list=False, first=0):
    """Full-length games as hanab.live exports them: 10,000 different ones under fresh ids.

    That is more than one derived file holds, so compression gains nothing from the repeats.
    """
    exports = _exports()
    with path.open("wb") as file:
        file.write(b"[" * is_list)
        for number in range(first, first + n_games):
            names = [f"player{(number * step + step) % 997}" for step in (1, 31)]
            game = exports[number % len(exports)] | {"id": number, "players": names}
            file.write(b"," * (is_list and number > first) + msgspec.json.encode(game) + b"\n")
        file.write(b"]" * is_list)
    return path
