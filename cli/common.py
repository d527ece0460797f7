"""What the commands share: kinds of argument, and turning errors into messages and exit statuses."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

INPUT = click.Path(exists=True, dir_okay=False, readable=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, readable=False, path_type=Path)


class _CannotRun(click.ClickException):
    exit_code = 2


def _rule_names(_context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


def rule_options(verb: str) -> Callable[[Command], Command]:
    shared: dict[str, Any] = {"multiple": True, "metavar": "RULES", "callback": _rule_names}
    select = click.option("--select", help=f"{verb} only these rules or families.", **shared)
    ignore = click.option("--ignore", help="Leave out these rules or families.", **shared)
    return lambda command: select(ignore(command))


@contextmanager
def plain_errors(file: Path | None = None) -> Iterator[None]:
    from ..reports.plain import inert
    from ..rules import UnknownRuleError
    from ..runner.output import OutputError
    from ..schema.faults import LoadError

    try:
        yield
    except (UnknownRuleError, OutputError) as error:
        raise _CannotRun(str(error)) from error
    except LoadError as error:
        for fault in error.faults:
            line = f":{fault.places[0].position}" if fault.places and fault.places[0].position else ""
            click.echo(inert(f"{file}{line}: error[{fault.rule}] {fault.message}; {fault.help}"), err=True)
        raise click.exceptions.Exit(1) from error
