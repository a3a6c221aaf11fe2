"""The ``statclust`` command. Neither importing it nor its help loads a third-party package."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from statclust._errors import StatclustError
from statclust.cli._options import parser

__all__ = ["main"]

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if arguments is None:
        # The process is ours. The collector's passes over the libraries, while they load and
        # again at the exit, would take a quarter of a usual run.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Redirected on Windows, the streams would otherwise fail on Chinese text.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = parser().parse_args(arguments)
    # A comparison keeps the status 1 for a difference, as diff does.
    status, on_error = 0, 2 if options.command == "compare" else 1
    try:
        status = _subcommand(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted, as with "| head".
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (StatclustError, OSError, MemoryError) as error:
        print(f"statclust: {str(error) or 'There is not enough memory.'}", file=sys.stderr)
        return on_error
    except KeyboardInterrupt:
        print("statclust: stopped.", file=sys.stderr)
        return 130
    return status


def _subcommand(options: argparse.Namespace) -> int:
    if options.command == "compare":
        from statclust.cli._compare import compare

        return compare(options)
    if options.command == "run":
        from statclust.cli._run_syntax import run_syntax

        return run_syntax(options)
    from statclust.cli._run import run

    run(options)
    return 0
