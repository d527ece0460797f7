"""The components, or the associates, of every object: to be searched for many objects at once, or for one."""

from typing import NamedTuple

import numpy as np

from ...schema import limits
from ...schema.arrays import spread, starts_of
from ...schema.base import Array
from ...schema.faults import refusal
from .slots import NOTHING


class Found(NamedTuple):
    """Entries in list order. `owner` indexes the objects whose lists were searched."""

    owner: Array
    target: Array
    link: Array


class Lists:
    """One of the lists of every object. Object n has the entries `start[n]` to `start[n + 1]`."""

    def __init__(self, code: Array, start: Array, target: Array, link: Array) -> None:
        self._code, self.start, self.target, self.link = code, start, target, link

    def require_few(self, uses: int) -> None:
        """Objects that are shared at level after level can stand for more uses than any memory holds."""
        limit = 4 * len(self.target) + limits.STF_REPEATS
        if uses > limit:
            message = f"shared objects are used so often that there would be over {limit:,} uses to check"
            raise refusal("limit-exceeded", message, "make the shared parts models, and instance them")

    def of(self, owners: Array, kinds: Array) -> Found:
        first = self.start[owners]
        counts = self.start[owners + 1] - first
        self.require_few(counts.sum())
        owner, entry = spread(first, counts)
        wanted = np.flatnonzero(kinds.take(self._code.take(self.target.take(entry))))  # `take` is the quicker
        entry = entry[wanted]
        return Found(owner[wanted], self.target[entry], self.link[entry])

    def first(self, owners: Array, kinds: Array) -> Array:
        """For each owner, its first target of those kinds, or NOTHING."""
        found, result = self.of(owners, kinds), np.full(len(owners), NOTHING, np.int32)
        result[found.owner[::-1]] = found.target[::-1]
        return result

    def nth(self, owners: Array, kinds: Array, number: Array) -> Array:
        """For each owner, one of its targets of those kinds, counted from 1; or NOTHING."""
        distinct, which = np.unique(owners, return_inverse=True)
        found = self.of(distinct, kinds)
        counts = np.bincount(found.owner, minlength=len(distinct))
        entry = np.where((number >= 1) & (number <= counts[which]), starts_of(counts)[which] + number - 1, -1)
        result: Array = np.append(found.target, NOTHING)[entry]
        return result

    def linked(self, owner: int, kinds: Array) -> list[tuple[int, int]]:
        """One object's targets of those kinds, each with its link object."""
        span = slice(self.start[owner], self.start[owner + 1])
        targets = self.target[span]
        wanted = kinds[self._code[targets]]
        return list(zip(targets[wanted].tolist(), self.link[span][wanted].tolist(), strict=True))

    def all(self, owner: int, kinds: Array) -> list[int]:
        targets = self.target[self.start[owner] : self.start[owner + 1]]
        found: list[int] = targets[kinds[self._code[targets]]].tolist()
        return found

    def one(self, owner: int, kinds: Array) -> int:
        return next(iter(self.all(owner, kinds)), NOTHING)
