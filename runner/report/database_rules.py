"""Calling one rule on one database."""

from collections.abc import Iterable
from typing import Any

from ...rules import RULES
from ...rules.engine.database import Database, DatabaseFile, reference_key
from ..execute.link_work import stopping_fault, values_of
from ..execute.pixel_digests import PixelDigests
from ..execute.result_cache import ResultCache
from ..execute.workers import Workers
from ..project.names import path_from
from ..project.project import Project
from .database_values import DatabaseValues, Found


class DatabaseRules:
    def __init__(self, project: Project, workers: Workers, cache: ResultCache | None) -> None:
        self._pixels = PixelDigests(workers, cache, project.root)

    def run(self, values: DatabaseValues, folder: str) -> Found:
        """`folder` is the master's. The rule is called once for each set of thresholds that the files have."""

        def pixel_digests(groups: Iterable[list[str]]) -> dict[str, str]:
            paths = [{path_from(name, folder): name for name in group} for group in groups]
            digests = self._pixels.of(map(list, paths))
            return {name: digests[path] for group in paths for path, name in group.items() if path in digests}

        files: list[DatabaseFile] = []
        by_thresholds: dict[tuple[tuple[str, float], ...], dict[DatabaseFile, int]] = {}
        for number, each in enumerate(values.files):
            externals = {reference_key(href, inherits): files[target] for href, inherits, target in each.externals}
            files.append(DatabaseFile(each.name, each.summary, externals, values.paths[each.paths]))
            if each.thresholds is not None:
                by_thresholds.setdefault(tuple(each.thresholds.items()), {})[files[-1]] = number

        found: Found = [(number, each.stopped_by) for number, each in enumerate(values.files) if each.stopped_by]
        check: Any = RULES[values.rule].check_database
        for thresholds, judged in by_thresholds.items():
            try:
                for file, fault in check(Database(files, list(judged), pixel_digests), **dict(thresholds)):
                    if file in judged:
                        found.append((judged[file], values_of(values.rule, fault)))
            except Exception as error:
                found.append((len(files) - 1, stopping_fault(values.rule, error)))
        return found
