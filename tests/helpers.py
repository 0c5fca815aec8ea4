import io
import json
import os
import re
import shlex
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import cgap
from cgap.base.sql import rows_of
from cgap.cli import cli

ROOT = Path(__file__).parents[1]
CORPORA = Path(os.environ.get("CGAP_TEST_CORPORA") or ROOT.parent / "shared/corpora").resolve()
# What must not depend on the format that a game came in.
PLAY_COLUMNS = (
    "turn, seat, slot, suit, rank, n_hints, lives, tokens, deck_left, p_loss, is_loss, cue"
)


def blocks(page, language):
    """The code in a page of the manual."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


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


def leading(**options):
    """The figures that a report leads with, without the wait for all the others."""
    with pytest.MonkeyPatch.context() as patch:
        pages = []
        patch.setattr("cgap.commands.report._render", lambda *given: pages.append(given[2]) or "")
        cgap.report(**options)
    return pages[0]


def decoded(place):
    """By file, its bytes and all that they decode to. Compression hides names from a search."""
    texts = {}
    for path in filter(Path.is_file, [place, *place.rglob("*")]):
        found = [path.read_bytes().decode("latin-1")]
        if path.suffix == ".parquet":
            table = pq.ParquetFile(path).read()
            chunks = (chunk for column in table.columns for chunk in column.chunks)
            unused = [c.dictionary.to_pylist() for c in chunks if pa.types.is_dictionary(c.type)]
            found += [table.to_pylist(), table.schema.metadata, unused]
        elif path.suffix == ".u64":
            found.append(np.fromfile(path, "<u8").tolist())
        elif path.suffix == ".duckdb":
            with duckdb.connect() as client:
                client.execute(f"attach '{path}' as file (read_only)")
                tables = client.sql("select schema_name, table_name from duckdb_tables()")
                found += [client.sql(f"from file.{s}.{t}").fetchall() for s, t in tables.fetchall()]
        texts[path] = "\n".join(map(str, found))
    return texts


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


def assert_sensible(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert not re.search(r"\b(NaN|nan|None|undefined|inf)\b", page.inner_text("body"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_code_gives_rows(page, figures="figure"):
    """Runs the code under each figure, as pasted, against its CSV. Returns how many there were."""
    found = page.locator(figures).all()
    for figure in found:
        code = figure.locator(".sources pre").text_content()
        arguments = shlex.split(code)[1:] if code.startswith("cgap ") else ["sql", code]
        printed = CliRunner().invoke(cli, [*arguments, "--format", "csv"], catch_exceptions=False)
        link = figure.locator("a[download$='.csv']").get_attribute("href")
        ours, theirs = (
            pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""])
            for text in (printed.stdout, unquote(link.partition(",")[2]))
        )
        keys = [*ours.select_dtypes(exclude="float")]
        ours, theirs = (
            f.round(9).sort_values([*keys, *f], ignore_index=True) for f in (ours, theirs)
        )
        pd.testing.assert_frame_equal(ours, theirs, obj=code, atol=1e-8)
    return len(found)


def smallest_print(page):
    """The size of the smallest text on an A4 page, in points."""
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 690, "height": 1000})
    return 0.75 * page.evaluate("""Math.min(...[...document.querySelectorAll('body *')]
        .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim()))
        .map(e => parseFloat(getComputedStyle(e).fontSize) * (
            e.getScreenCTM ? Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b) : 1)))""")
