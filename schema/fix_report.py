"""The result of `fix`: the report of a check, with what was changed before it and what could not be."""

from pydantic import Field

from .findings import Report, Safety
from .frozen import Frozen


class AppliedFix(Frozen):
    file: str
    rule: str
    fix: Safety
    message: str  # the change, in words


class RefusedFix(Frozen):
    file: str
    rule: str
    reason: str


class FixReport(Report):
    """Its findings are those that are left. After a dry run that is all of them."""

    dry_run: bool
    fixes: tuple[AppliedFix, ...]
    not_fixed: tuple[RefusedFix, ...]
    backup: str | None  # the folder that has the originals
    write_failed: bool = Field(default=False, exclude=True, repr=False)

    @property
    def exit_status(self) -> int:
        return 2 if self.write_failed else super().exit_status
