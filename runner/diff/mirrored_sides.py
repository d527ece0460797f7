"""The sides of a comparison whose files are temporary copies."""

from pathlib import Path

from ...loader.resolve.storage import is_file
from ..project.mirror import MirroredProject
from ..project.names import path_from, relative_name
from .checkout import Checkout
from .fetching import fetch_inputs
from .sides import Side, Source


class MirroredSide(Side):
    """Its files are called as they would be on the disk, from `top`."""

    def __init__(self, project: MirroredProject, inputs: set[str], top: str, jobs: int | None) -> None:
        super().__init__(Source(project, inputs, project.mirror.copy_of(top), is_folder=True), jobs)
        self._mirror, self._top_on_disk = project.mirror, top

    def name(self, path: str | Path) -> str:
        return relative_name(self._mirror.original(str(path)), self._top_on_disk)

    def has_file(self, name: str) -> bool:
        return is_file(self._mirror.place_of(path_from(name, self.top)))


class RevisionSide(MirroredSide):
    """Only what its inputs need has been written, so a question about any other file goes to the checkout first."""

    def __init__(self, checkout: Checkout, project: MirroredProject, inputs: set[str], jobs: int | None) -> None:
        super().__init__(project, inputs, checkout.mirror.replaced, jobs)
        self._checkout = checkout

    def has_file(self, name: str) -> bool:
        self._checkout.fetch(path_from(name, self.top))
        return super().has_file(name)

    def ask_from_outside(self, paths: set[str]) -> set[str]:
        fetch_inputs(self._checkout, self._checkout.top, lambda path, is_folder: False)
        return super().ask_from_outside(paths)
