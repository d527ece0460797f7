"""The kinds of path that commands take. Windows' shells leave wildcards and `~` to the program."""

import glob
import os
from pathlib import Path
from typing import Any

import click

_IS_WINDOWS = os.name == "nt"


class _Path(click.Path):
    def __init__(self, **options: Any) -> None:
        super().__init__(readable=False, path_type=Path, **options)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(_with_variables(value), param, ctx)


class _ScenePath(_Path):
    """It must exist, but it may be inside an archive."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from ..loader.resolve.storage import exists

        if not exists(_with_variables(value)):
            self.fail(f"{click.format_filename(value)!r} does not exist.", param, ctx)
        return super().convert(value, param, ctx)


INPUT = _Path(exists=True, dir_okay=False)
FOLDER = _Path(exists=True, file_okay=False)
ANY_PATH = _Path()
OUTPUT = _Path(dir_okay=False)
SCENES = _ScenePath()
SCENE = _ScenePath(dir_okay=False)


class WithWildcards(click.Argument):
    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        if _IS_WINDOWS and isinstance(value, str):
            value, *others = _matches(value)
            if others:
                raise click.BadParameter(f"give one path; the wildcards match {len(others) + 1}", ctx, self)
        elif _IS_WINDOWS and isinstance(value, tuple | list):
            value = tuple(match for pattern in value for match in _matches(pattern))
        return super().type_cast_value(ctx, value)


def _matches(given: str) -> list[str]:
    path = _with_variables(given)
    if os.path.lexists(path):
        return [path]
    pattern = path.replace("[", "[[]")  # on Windows only * and ? are wildcards
    return sorted(glob.glob(pattern, recursive=True)) or [path]


def _with_variables(given: Any) -> Any:
    if not _IS_WINDOWS or os.path.lexists(given):
        return given
    return os.path.expandvars(os.path.expanduser(given))
