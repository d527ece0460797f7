"""What earlier runs found out. It is known by content and by paths from the root, so a cache can travel."""

import os
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ...loader.kinds import format_of
from ...loader.resolve.path_resolver import PathResolver
from ...loader.scan import FileScan
from ..plan.jobs import InheritedPalette, Job
from ..project.digests import digest_of
from ..project.names import path_from, relative_name
from ..project.project import Config
from .cache import Cache, cache_key
from .hashes import ContentHashes
from .results import Checked, CheckRequest, FileResult, FileSummary, Task


class ResultCache:
    def __init__(self, folder: Path, task: Task, resolver: PathResolver) -> None:
        self._task, self._project, self._resolver = task, task.project, resolver
        self._cache = Cache(folder)
        self._hashes = ContentHashes(self._cache, task.project.root)
        self._rules: dict[str, list[str]] = {}
        self._result_keys: dict[Job, str] = {}
        self._palette_files = cache(self._files_of_palette)
        self._palette_key = cache(self._key_of_palette)
        self._config_key = cache(self._key_of_config)
        self._name = cache(lambda path: relative_name(str(path), task.project.root))
        self._path = cache(lambda name: path_from(name, task.project.root))

    @property
    def files_read(self) -> set[str]:
        return set(self._hashes.stamps)

    def save(self) -> None:
        self._cache.save(self._hashes.unreliable_files() if self._cache.has_unsaved else set())

    def rules_for(self, config: Config, file: str | None = None) -> list[str]:
        """The rules that run on a file. Settings that are in the cache were valid, so the rules need no importing."""
        name = file and config.has_patterns and relative_name(file, config.folder)
        key = cache_key("rules", config.digest, name or None, self._plugins_key)
        if key not in self._rules:
            self._rules |= self._cache.get([key])
        if key not in self._rules:
            from ..project.policy import rules_for

            self._rules[key] = rules_for(self._project, config, file)
            self._cache.put(key, self._rules[key])
        return self._rules[key]

    def scans(self, paths: list[str]) -> dict[str, FileScan]:
        hashes = self._hashes.of(paths)
        keys = {path: self._scan_key(path, content) for path in paths if (content := hashes[path])}
        stored = {key: FileScan.from_json(values) for key, values in self._cache.get(set(keys.values())).items()}
        return {path: stored[key] for path, key in keys.items() if key in stored}

    def put_scan(self, path: str, scan: FileScan) -> None:
        if content := self._hashes.of([path])[path]:
            self._cache.put(self._scan_key(path, content), scan, [path])

    def content_hashes(self, paths: Iterable[str]) -> dict[str, str | None]:
        return self._hashes.of(paths)

    def image_problems(self, contents: Iterable[str]) -> dict[str, dict[str, Any] | None]:
        """By content hash, for the images that have been decoded. None for a sound one."""
        keys = {cache_key("pixels", content): content for content in contents}
        return {keys[key]: problem for key, problem in self._cache.get(keys).items()}

    def put_image_problem(self, path: str, content: str, problem: dict[str, Any] | None) -> None:
        self._cache.put(cache_key("pixels", content), problem, [path])

    def link_values(self, digests: Iterable[str]) -> dict[str, Any]:
        """What the link stage has worked out, by a digest of all that went into it."""
        keys = {cache_key("link", digest): digest for digest in digests}
        return {keys[key]: value for key, value in self._cache.get(keys).items()}

    def put_link_value(self, digest: str, value: object, sources: list[str]) -> None:
        self._cache.put(cache_key("link", digest), value, sources)

    def results(self, requests: Mapping[Job, CheckRequest]) -> dict[Job, FileResult]:
        """Those that are stored, and whose dependencies are as they were."""
        hashes = self._hashes.of(job.path for job in requests)
        keys = {job: self._result_key(job, requests[job], content) for job in requests if (content := hashes[job.path])}
        stored = self._cache.get(keys.values())
        self._hashes.of(self._path(name) for entry in stored.values() for name in entry["files"])
        results = {}
        for job, key in keys.items():
            if key in stored and self._still_holds(stored[key], hashes):
                findings, summary, *rest = stored[key]["result"]
                results[job] = FileResult(findings, FileSummary(*summary), *rest)
            else:
                self._result_keys[job] = key
        return results

    def put_result(self, job: Job, checked: Checked) -> None:
        result, dependencies, _ = checked
        if job not in self._result_keys or not dependencies.is_cacheable:
            return
        if any(finding.get("plugin_failed") for finding in result.findings):
            return
        hashes, stamps = self._hashes.of(dependencies.files), self._hashes.stamps
        if any(stamps[path] != stamp for path, stamp in dependencies.files.items()):
            return  # it has changed since the worker read it
        entry = {
            "result": result,
            "files": {self._name(path): hashes[path] for path in dependencies.files},
            "lookups": [(self._name(folder), *rest, found) for (folder, *rest), found in dependencies.lookups.items()],
        }
        inherited = map(self._palette_files, job.palettes.values())
        self._cache.put(self._result_keys.pop(job), entry, [job.path, *dependencies.files], *inherited)

    @cached_property
    def _plugins_key(self) -> list[str]:
        """A flag may name a rule that only some other settings file has."""
        return [config.digest for config in self._project.configs if config.settings.plugins]

    def _still_holds(self, entry: dict[str, Any], hashes: Mapping[str, str | None]) -> bool:
        if any(hashes[self._path(name)] != content for name, content in entry["files"].items()):
            return False
        return all(
            self._resolver.look_up(self._path(folder), *search) == found for folder, *search, found in entry["lookups"]
        )

    def _scan_key(self, path: str, content: str) -> str:
        return cache_key("scan", format_of(path).name, self._project.text_encoding_of(path), content)

    def _result_key(self, job: Job, request: CheckRequest, content: str) -> str:
        config = self._project.config_of(job.path)
        found = [
            (href, file.path and self._name(file.path), file.absolute, file.wrong_case, file.by_name)
            for href, file in job.found.items()
        ]
        owners = [palette.owner for palette in job.palettes.values()]
        return cache_key(
            "result",
            relative_name(job.path, self._project.root),
            content,
            self._config_key(config),
            found,
            {library: self._palette_key(palette) for library, palette in job.palettes.items()},
            [owners.index(owner) for owner in owners],
            request.externals,
            request.wanted_nodes,
            request.link,
        )

    def _key_of_config(self, config: Config) -> str:
        # The CDB rules judge the names of folders, and those may lie above the root.
        root = self._project.root if any(rule.startswith("cdb-") for rule in self.rules_for(config)) else None
        patterns_from = self._name(config.folder) if config.has_patterns else None
        return digest_of(config.digest, patterns_from, root, self._task.max_locations, self._task.with_facts)

    def _key_of_palette(self, palette: InheritedPalette) -> str:
        """Messages name the owner, but its other bytes do not matter."""
        _, *files = self._palette_files(palette)
        hashes = self._hashes.of(files)
        contents = [(self._name(path), hashes[path]) for path in files]
        hrefs = [image.href for image in palette.images]
        return digest_of(os.path.basename(palette.owner), palette.digest, hrefs, contents)

    def _files_of_palette(self, palette: InheritedPalette) -> list[str]:
        """The owner, and then each image and `.attr` file."""
        images = [image.path for image in palette.images if image.path]
        return [palette.owner, *map(str, images), *map(str, filter(None, map(self._resolver.attr_of, images)))]
