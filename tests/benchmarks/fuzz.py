"""Coverage-guided fuzzing of one reader. `make fuzz READER=hle` runs it.

The first argument is a key of `fuzzing.seed_files`; the rest go to libFuzzer.
"""

import sys
import tempfile
from pathlib import Path

import atheris

import cgap.derive.batch
import cgap.ingest.formats.json_spans  # noqa: F401

with atheris.instrument_imports(include=["cgap.ingest"]):
    from fuzzing import read_and_verify, seed_files

SEPARATOR = b"\n<next file>\n"

if __name__ == "__main__":
    files = seed_files()[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus")
        corpus.mkdir()
        (corpus / "seed").write_bytes(SEPARATOR.join(files.values()))

        def try_input(content):
            read_and_verify(dict(zip(files, content.split(SEPARATOR), strict=False)), Path(scratch))

        atheris.Setup([sys.argv[0], str(corpus), *sys.argv[2:]], try_input)
        atheris.Fuzz()
