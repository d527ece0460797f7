"""The command line. A command imports what it needs when it runs, so that `--help` is instant."""

import errno
import io
import os
import signal
import sys
from typing import Any

import click

from .._signals import exiting_on
from .check import check, merge
from .commands import convert, info
from .diff import diff
from .fix import fix
from .help import write_commands
from .pack import pack
from .preview import preview
from .settings import explain, rules, settings
from .textconv import textconv
from .tuning import tune_process
from .view import view


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        with exiting_on(signal.SIGTERM):  # as when a CI job is cancelled
            options["windows_expand_args"] = False  # click would expand wildcards in the values of options too
            return super().main(*args, **options)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_commands(self, formatter)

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
            if not _is_closed_pipe(error):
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


def _is_closed_pipe(error: OSError) -> bool:
    is_so_on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_so_on_windows


@click.group(
    cls=_Commands,
    commands=[check, convert, diff, explain, fix, info, merge, pack, preview, rules, settings, textconv, view],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    epilog="Start with `scenelint check FOLDER`. `scenelint COMMAND --help` lists a command's options.",
)
@click.version_option(package_name="scenelint", prog_name="scenelint")
def main() -> None:
    """Find texturing faults in OpenFlight, SEDRIS and scene XML databases before the simulator draws them."""
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack a character of a node's name
