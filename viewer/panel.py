"""The controls beside the model. viser shows their labels as plain text."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any, Literal, Protocol, TypeVar

import viser

from ..reports.plain import inert
from ..schema.findings import Finding, Severity
from ..schema.nodes import Switch
from . import details
from .motions import Slider, sliders
from .state import State

_Item = TypeVar("_Item")

_COLOURS: dict[Severity, Literal["red", "yellow", "blue"]] = {"error": "red", "warning": "yellow", "note": "blue"}
_FINDINGS_ON_PAGE, _SWITCHES_ON_PAGE, _DOFS_ON_PAGE = 8, 6, 4
_LONGEST_LABEL, _LONGEST_MESSAGE = 44, 130
_HINT = "Click a finding to fly to it, or a face to see what it is."
# viser clips its background image away in a large scene, turns dark colours black, and on a narrow page puts its panel
# over the model.
_STYLE = """<style>
div:has(> canvas[data-engine]) { background: #586272 }
canvas[data-engine] { filter: contrast(0.87) }
label { color: #c9c9c9; letter-spacing: 0 }
.mantine-Button-root { height: auto !important; min-height: 2em }
.mantine-Button-label { display: block; padding: 0.4em 0; white-space: pre-line; overflow-wrap: anywhere }
@media (max-width: 36em) {
  div:has(> div > canvas[data-engine]) { height: 45% !important }
  .mantine-Paper-root[style*="max-height: 60%"] { max-height: 55% !important }
  .mantine-Paper-root[style*="max-height: 60%"], [style="width: 20em;"] { width: 100vw !important }
}
</style>"""


class Actions(Protocol):
    def later(self, action: Callable[[], None]) -> None: ...
    def choose_finding(self, finding: Finding) -> None: ...
    def next_face(self) -> None: ...
    def show_all(self) -> None: ...
    def set_see_through(self, value: bool) -> None: ...
    def set_level(self, level: int) -> None: ...
    def set_mask(self, label: str, mask: int) -> None: ...
    def set_motion(self, label: str, kind: str, value: float) -> None: ...


class Panel:
    def __init__(self, gui: viser.GuiApi, actions: Actions) -> None:
        self._gui, self._actions = gui, actions
        gui.add_html(_STYLE)
        self._status = gui.add_html("")
        self._findings = gui.add_folder("Findings")
        with gui.add_folder("Selection"):
            self._details = gui.add_html(details.text(_HINT))
            self._next = gui.add_button("Next face", color="gray", visible=False)
            self._on_click(self._next, actions.next_face)
            self._on_click(gui.add_button("Show the whole model", color="gray"), actions.show_all)
            self._see_through: Any = gui.add_checkbox("See through", False)
            self._see_through.on_update(self._from_user(lambda: actions.set_see_through(self._see_through.value)))
        self._states = gui.add_folder("Level and switches")
        self._dofs = gui.add_folder("Degrees of freedom")
        self._warnings = gui.add_folder("Not drawn as in a simulator", expand_by_default=False)
        self._contents: dict[str | None, list[Any]] = {}  # by the folder's label, as are the pages
        self._pages: dict[str | None, int] = {}

    def say(self, verdict: str, trouble: str = "") -> None:
        self._status.content = details.text(trouble, bold=verdict)

    def describe(self, markup: str | None, has_next: bool = False) -> None:
        self._details.content, self._next.visible = markup or details.text(_HINT), has_next

    def show_see_through(self, value: bool) -> None:
        self._see_through.value = value

    def list_findings(self, findings: list[Finding]) -> None:
        self._fill(self._findings, _labelled(findings), _FINDINGS_ON_PAGE, lambda each: self._finding(*each))

    def list_warnings(self, warnings: list[str]) -> None:
        self._fill(
            self._warnings, details.first_lines(warnings), 100, lambda line: [self._gui.add_html(details.text(line))]
        )

    def list_states(self, state: State) -> None:
        """None stands for the level."""
        labels = [None] * (state.level_count > 1) + [label for label, each in state.switches.items() if each.masks]
        self._fill(self._states, labels, _SWITCHES_ON_PAGE, partial(self._choice, state))

    def list_dofs(self, state: State) -> None:
        labels = [label for label, dof in state.dofs.items() if sliders(dof)]
        self._fill(self._dofs, labels, _DOFS_ON_PAGE, partial(self._dof, state))

    def _fill(
        self, folder: viser.GuiFolderHandle, items: Sequence[_Item], on_page: int, add: Callable[[_Item], list[Any]]
    ) -> None:
        """A page of the items, and a choice of page if there are more."""
        for handle in self._contents.pop(folder.label, ()):
            handle.remove()
        folder.visible = bool(items)
        firsts = range(0, len(items), on_page)
        page = max(min(self._pages.get(folder.label, 0), len(firsts) - 1), 0)

        def turn_to(number: int) -> None:
            self._pages[folder.label] = number
            self._fill(folder, items, on_page, add)

        with folder:
            handles = self._contents[folder.label] = []
            if len(firsts) > 1:
                names = [f"{first + 1:,} to {min(first + on_page, len(items)):,} of {len(items):,}" for first in firsts]
                handles.append(self._dropdown("Page", names, page, turn_to))
            for item in items[page * on_page : (page + 1) * on_page]:
                handles += add(item)

    def _finding(self, finding: Finding, label: str) -> list[Any]:
        button = self._gui.add_button(label, color=_COLOURS[finding.severity])
        self._on_click(button, partial(self._actions.choose_finding, finding))
        return [button]

    def _choice(self, state: State, label: str | None) -> list[Any]:
        if label is None:
            names = [str(level) for level in range(state.level_count)]
            names[0], names[-1] = "0, the finest", f"{names[-1]}, the coarsest"
            return [self._dropdown("Level of detail", names, state.level, self._actions.set_level)]
        names, mask = _mask_names(state.switches[label]), state.mask_of(label)
        if not 0 <= mask < len(names):
            names, mask = [*names, "none"], len(names)
        return [self._dropdown(_short(label), names, mask, partial(self._actions.set_mask, label))]

    def _dof(self, state: State, label: str) -> list[Any]:
        values = state.motions.get(label, {})
        return [self._slider(label, each, values.get(each.kind, each.current)) for each in sliders(state.dofs[label])]

    def _slider(self, label: str, slider: Slider, value: float) -> Any:
        kind, low, high, _ = slider
        handle = self._gui.add_slider(f"{_short(label)} {kind}", low, high, slider.step, min(max(value, low), high))
        # A number that is typed in may be past the limits.
        move = self._from_user(lambda: self._actions.set_motion(label, kind, min(max(handle.value, low), high)))
        handle.on_update(move)
        return handle

    def _dropdown(self, label: str, names: list[str], chosen: int, choose: Callable[[int], None]) -> Any:
        handle = self._gui.add_dropdown(label, names, initial_value=names[chosen])
        handle.on_update(self._from_user(lambda: choose(names.index(handle.value))))
        return handle

    def _on_click(self, button: viser.GuiButtonHandle, action: Callable[[], None]) -> None:
        button.on_click(self._from_user(action))

    def _from_user(self, action: Callable[[], None]) -> Callable[[viser.GuiEvent[Any]], None]:
        """viser also calls back when the program sets a value."""
        return lambda event: self._actions.later(action) if event.client else None


def _labelled(findings: list[Finding]) -> list[tuple[Finding, str]]:
    """Those that would read alike get a second line."""
    titles = [_title(finding) for finding in findings]
    times, names_files = Counter(titles), len({finding.file for finding in findings}) > 1
    labelled = []
    for finding, title in zip(findings, titles, strict=True):
        more = f"{PurePath(finding.file).name}: {finding.message}" if names_files else finding.message
        labelled.append((finding, title if times[title] == 1 else f"{title}\n{_short(more, _LONGEST_MESSAGE)}"))
    return labelled


def _title(finding: Finding) -> str:
    where = finding.node.rpartition("/")[2] if finding.count == 1 else f"{finding.count:,} places"
    return _short(f"{finding.rule}: {where}" if where else finding.rule)


def _short(label: str, longest: int = _LONGEST_LABEL) -> str:
    label = inert(label)
    return label if len(label) <= longest else f"{label[: longest - 1]}…"


def _mask_names(switch: Switch) -> list[str]:
    return [
        _short(f"{number}: {mask.name}" if mask.name else f"mask {number}") for number, mask in enumerate(switch.masks)
    ]
