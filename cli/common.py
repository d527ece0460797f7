"""What the commands share: options, and turning errors into messages and exit statuses."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from .paths import ANY_PATH, FOLDER, INPUT

if TYPE_CHECKING:
    from ..runner.project.project import Project

Command = TypeVar("Command", bound=Callable[..., Any])
_Item = TypeVar("_Item")

# The flags of a run that is made to learn what the files hold. The one rule sends it in search of a child's parents.
ONLY_LOADING: dict[str, Any] = {"select": ("texture-not-in-palette",), "no_baseline": True}


class _CannotRun(click.ClickException):
    exit_code = 2


def _rule_names(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip().lower() for value in values for name in value.split(",") if name.strip())


def complete_rule(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from ..rules import RULES

    return [name for name in sorted(RULES) if name.startswith(typed)]


def _complete_rules(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from ..rules import RULES

    earlier, comma, last = typed.rpartition(",")
    names = {*RULES, *(rule.family for rule in RULES.values())}
    return [earlier + comma + name for name in sorted(names) if name.startswith(last)]


def with_options(command: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", type=click.Choice(formats), default=formats[0], show_default=True, help="The output format."
    )


def rule_options(verb: str) -> Callable[[Command], Command]:
    shared: dict[str, Any] = {
        "multiple": True,
        "metavar": "RULES",
        "callback": _rule_names,
        "shell_complete": _complete_rules,
    }
    select = click.option("--select", help=f"{verb} only these rules or families.", **shared)
    ignore = click.option("--ignore", help="Leave out these rules or families.", **shared)
    extend = click.option("--extend-select", help=f"{verb} these too.", **shared)
    profiles = click.Choice(["default", "strict", "cdb"], case_sensitive=False)
    profile = click.option("--profile", type=profiles, help="The set of rules to start from.")
    return lambda command: profile(select(extend(ignore(plugins_option(command)))))


def plugins_option(command: Command) -> Command:
    """It has no variable of the environment on purpose: running code takes a flag that can be seen."""
    help = "Run the Python code that the settings name in `plugins`."
    return click.option("--allow-plugins", is_flag=True, help=help)(command)


def settings_options(command: Command) -> Command:
    config = click.option("--config", type=INPUT, help="Use this settings file, not the nearest.")
    isolated = click.option("--isolated", is_flag=True, help="Use no settings file.")
    search_path = click.option(
        "--search-path",
        "search_paths",
        multiple=True,
        type=FOLDER,
        metavar="FOLDER",
        help="Also look here for textures and externals.",
    )
    return config(isolated(search_path(command)))


def exclude_options(command: Command) -> Command:
    exclude = click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip these files and folders.")
    help = "Skip excluded, hidden and non-scene files even when they are named on the command line."
    return exclude(click.option("--force-exclude", is_flag=True, help=help)(command))


def fail_on_option(command: Command) -> Command:
    severities = click.Choice(["error", "warning", "note", "never"], case_sensitive=False)
    help = "The mildest severity that fails the run.  [default: error]"
    return click.option("--fail-on", type=severities, help=help)(command)


def jobs_option(command: Command) -> Command:
    help = "Use at most N processes.  [default: all cores]"
    return click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help=help)(command)


def work_options(command: Command) -> Command:
    cache = "Keep results here.  [default: .scenelint_cache in the project's root]"
    return with_options(
        command,
        jobs_option,
        click.option("--no-cache", is_flag=True, envvar="SCENELINT_NO_CACHE", help="Neither reuse nor keep results."),
        click.option("--cache-dir", type=ANY_PATH, envvar="SCENELINT_CACHE_DIR", metavar="FOLDER", help=cache),
    )


def take_run_options(given: dict[str, Any]) -> dict[str, Any]:
    return {"jobs": given.pop("jobs"), "cached": not given.pop("no_cache"), "cache_dir": given.pop("cache_dir")}


def with_progress(results: Iterator[_Item], total: int, verb: str = "Checking") -> Iterator[_Item]:
    if total < 2 or not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import Progress

    # Without its own thread, which worker processes must not be forked from.
    with Progress(auto_refresh=False, console=Console(stderr=True), transient=True) as progress:
        task, shown = progress.add_task(verb, total=total), time.monotonic()
        for result in results:
            yield result
            is_due = time.monotonic() - shown > 0.1
            progress.update(task, advance=1, refresh=is_due)
            shown = time.monotonic() if is_due else shown


def project_of(paths: Iterable[Path], flags: dict[str, Any]) -> "Project":
    from ..runner.project.project import Flags, Project

    return Project(paths, Flags(**flags))


def say(message: str) -> None:
    from ..reports.plain import inert_line

    click.echo(inert_line(message), err=True)


@contextmanager
def plain_errors(file: Path | None = None) -> Iterator[None]:
    from ..reports.plain import inert
    from ..schema.settings import SettingsError
    from ..writers.atomic import OutputError

    try:
        yield
    except (SettingsError, OutputError) as error:
        raise _CannotRun(inert(str(error))) from error
    except Exception as error:
        from ..schema.faults import LoadError  # late, as it brings NumPy with it

        if not isinstance(error, LoadError):
            raise
        for fault in error.faults:
            line = f":{fault.places[0].position}" if fault.places and fault.places[0].position else ""
            say(f"{file}{line}: error[{fault.rule}] {fault.message}; {fault.help}")
        raise click.exceptions.Exit(1) from error
