"""The command line. A command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import io
import os
import signal
import sys
import threading

import click

from .check import check, merge
from .commands import convert, explain, info, rules
from .preview import preview


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """Status 1 means that errors were found, so nothing else may end with it."""
        sys.stdout = sys.stdout or io.StringIO()  # it may be closed
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            ctx.exit(130)
        except OSError as error:
            if not isinstance(error, BrokenPipeError):
                click.echo(f"Error: {error}", err=True)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try the same flush again on exit
            ctx.exit(2)
        except MemoryError:
            click.echo("Error: there is not enough memory", err=True)
            ctx.exit(2)
        except Exception as error:
            if os.environ.get("SCENELINT_DEBUG"):
                raise
            click.echo(f"Error: this is a bug in scenelint: {error!r}\nSet SCENELINT_DEBUG=1 to see where.", err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands,
    commands=[check, convert, explain, info, merge, preview, rules],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="scenelint", prog_name="scenelint")
def main() -> None:
    """Find texturing faults in OpenFlight, SEDRIS and scene XML databases before the simulator draws them."""
    # Each of these saves a noticeable part of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if threading.current_thread() is threading.main_thread():
        # As an exception, so that a cancelled CI job leaves no half-written file.
        signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack a character of a node's name
