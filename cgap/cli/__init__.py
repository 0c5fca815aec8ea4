"""The command line. Each command parses its arguments, calls one public function, and prints."""

import signal
import sys

import click

from cgap.base import interrupts, workers
from cgap.base.errors import CgapError
from cgap.base.output import terminal_text
from cgap.cli import (
    agents,
    analysis,
    cloning,
    conventions,
    explaining,
    exporting,
    hosting,
    loading,
    maintenance,
    models,
    playing,
    querying,
    tables,
)
from cgap.cli.options import store_option


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="cgap")
@store_option
def cli() -> None:
    """Measure the convention gap in Hanabi: predicted minus observed failure rate.

    Start with `cgap build && cgap report`.
    """


for _module in (
    loading,
    tables,
    agents,
    cloning,
    querying,
    analysis,
    models,
    conventions,
    explaining,
    playing,
    hosting,
    exporting,
    maintenance,
):
    for _command in _module.commands.commands.values():
        cli.add_command(store_option(_command))


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    workers.tune_gc()
    try:
        with interrupts.remembering_ctrl_c():
            status = _run()
        # The command is done, and a Ctrl-C while Python shuts down must not say otherwise.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(status)
    except (click.Abort, KeyboardInterrupt):
        _fail(interrupts.outcome(), 130)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except Exception as error:
        if "duckdb" in sys.modules and "Query interrupted" in str(error):
            _fail(interrupts.outcome(), 130)
        if not isinstance(error, CgapError | OSError) and not _is_from_duckdb(error):
            raise
        _fail(str(error), 1)


def _run() -> int:
    try:
        status = cli.main(prog_name="cgap", standalone_mode=False)
    except Exception as error:
        if not _is_from_duckdb(error):
            raise
        from cgap.analysis.opening import rebuild
        from cgap.commands.maintenance import is_damage

        # Damage inside a file shows only when a query reads that part.
        if not is_damage(error):
            raise
        rebuild()
        status = cli.main(prog_name="cgap", standalone_mode=False)
    return int(status or 0)


def _is_from_duckdb(error: Exception) -> bool:
    return "duckdb" in sys.modules and isinstance(error, sys.modules["duckdb"].Error)


def _fail(message: str, status: int) -> None:
    print("cgap: " + "\n".join(map(terminal_text, message.splitlines())), file=sys.stderr)
    sys.exit(status)
