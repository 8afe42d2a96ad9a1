"""The command line. Each command imports its module when called, so that none pays for another."""

import io
import signal
import sys

import typer

from warpladder._cli import applying, course, explaining, exporting, measuring
from warpladder._system.errors import UnusableError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def warpladder() -> None:
    """A course in GPU reductions and scans that is also a benchmark."""


app.command()(measuring.run)
app.command()(measuring.plot)
app.command()(applying.apply)
app.command()(measuring.compare)
app.command()(measuring.sanitize)
app.command(cls=explaining.CountsArguments)(explaining.explain)
app.command()(course.start)
app.command()(course.check)
app.command()(course.hint)
app.command()(course.progress)
app.command()(course.grade)
app.command()(exporting.export)
app.command()(course.notebooks)
app.command()(course.lessons)
app.command()(course.site)


def main() -> None:
    # A closed terminal or a batch queue's time limit ends a run as tidily as Ctrl-C.
    for number in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    # A name from a user's file must not crash a terminal that lacks its letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="warpladder")
        finally:
            sys.stdout.flush()
    except UnusableError as error:
        print(f"warpladder: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        # Or Python would try once more to write what is left, and add a complaint of its own.
        sys.stdout = io.StringIO()
        if not isinstance(error, BrokenPipeError):
            place = f"cannot use {error.filename}" if error.filename else "cannot write its output"
            print(f"warpladder: {place}: {error.strerror or error}", file=sys.stderr)
        sys.exit(2)
