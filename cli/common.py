"""What the commands share: kinds of argument, and turning errors into messages and exit statuses."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from ..runner.project import Project

Command = TypeVar("Command", bound=Callable[..., Any])

INPUT = click.Path(exists=True, dir_okay=False, readable=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, readable=False, path_type=Path)


class _CannotRun(click.ClickException):
    exit_code = 2


def _rule_names(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip().lower() for value in values for name in value.split(",") if name.strip())


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", type=click.Choice(formats), default=formats[0], show_default=True, help="The output format."
    )


def rule_options(verb: str) -> Callable[[Command], Command]:
    shared: dict[str, Any] = {"multiple": True, "metavar": "RULES", "callback": _rule_names}
    select = click.option("--select", help=f"{verb} only these rules or families.", **shared)
    ignore = click.option("--ignore", help="Leave out these rules or families.", **shared)
    return lambda command: select(ignore(command))


def settings_options(command: Command) -> Command:
    config = click.option("--config", type=INPUT, help="Use this settings file, not the nearest.")
    isolated = click.option("--isolated", is_flag=True, help="Use no settings file.")
    search_path = click.option(
        "--search-path",
        "search_paths",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Also look here for textures and externals.",
    )
    return config(isolated(search_path(command)))


def project_of(paths: Iterable[Path], flags: dict[str, Any]) -> "Project":
    from ..runner.project import Flags, Project

    return Project(paths, Flags(**flags))


def say(message: str) -> None:
    from ..reports.plain import inert_line

    click.echo(inert_line(message), err=True)


@contextmanager
def plain_errors(file: Path | None = None) -> Iterator[None]:
    from ..reports.plain import inert
    from ..runner.output import OutputError
    from ..schema.settings import SettingsError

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
