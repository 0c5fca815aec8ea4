import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import cgap
from cgap.base.sql import rows_of

ROOT = Path(__file__).parents[1]
CORPORA = Path(os.environ.get("CGAP_TEST_CORPORA") or ROOT.parent / "shared/corpora").resolve()
# What must not depend on the format that a game came in.
PLAY_COLUMNS = (
    "turn, seat, slot, suit, rank, n_hints, lives, tokens, deck_left, p_loss, is_loss, cue"
)


def rows(sql, store=None):
    with cgap.connect(store) as connection:
        return rows_of(connection, sql)


def tuples(sql, store=None):
    return [tuple(row.values()) for row in rows(sql, store)]


def value(sql, store=None):
    ((only,),) = tuples(sql, store)
    return only


def plays_of(dataset, store=None):
    return tuples(
        f"select {PLAY_COLUMNS} from plays where dataset = '{dataset}' order by all", store
    )


def write_lines(games, name="games.jsonl"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(json.dumps(game) + "\n" for game in games))
    return Path(name)


def load(games, dataset="test", **options):
    return cgap.ingest_logs(write_lines(games, f"{abs(hash(dataset))}.jsonl"), dataset, **options)


def command(*arguments):
    return [sys.executable, "-m", "cgap", *map(str, arguments)]


def run(*arguments, status=0, **options):
    result = subprocess.run(command(*arguments), capture_output=True, text=True, **options)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


@contextmanager
def serve(respond):
    """A server on loopback. `respond(path, query, body)` gives a status, a body and any headers.

    Yields its address and the list of the requests that it has had.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            requests.append((unquote(url.path), dict(parse_qsl(url.query)), body))
            status, reply, *more = respond(*requests[-1])
            content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            headers = {"content-type": "application/json", "content-length": len(content)}
            self.send_response(status)
            for name, setting in (headers | dict(*more)).items():
                self.send_header(name, str(setting))
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
