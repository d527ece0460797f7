"""Having each distinct image decoded once, whichever files use it and whatever it is named."""

from ...schema.images import ImageProblem
from .hashes import ContentHashes
from .result_cache import ResultCache
from .results import DecodeRequest
from .workers import Workers


class Decoder:
    def __init__(self, workers: Workers, cache: ResultCache | None, root: str) -> None:
        self._workers, self._cache = workers, cache
        self._hashes_of = cache.content_hashes if cache else ContentHashes(None, root).of
        self._known: dict[str, ImageProblem | None] = {}  # by content hash

    def problems(self, images: list[DecodeRequest]) -> dict[str, ImageProblem]:
        """By path, for those that have one."""
        hashes = self._hashes_of(image.path for image in images)
        contents = {image.path: hashes[image.path] or image.path for image in images}
        new = {contents[image.path]: image for image in images if contents[image.path] not in self._known}
        if self._cache:
            for content, values in self._cache.image_problems(new).items():
                self._known[content] = None if values is None else ImageProblem(**values)
        waiting = [image for content, image in new.items() if content not in self._known]
        for index, problem in self._workers.decode(waiting):
            path = waiting[index].path
            self._known[contents[path]] = problem
            if self._cache and not (problem and problem.may_pass):
                self._cache.put_image_problem(path, contents[path], problem.model_dump() if problem else None)
        return {path: problem for path, content in contents.items() if (problem := self._known[content])}
