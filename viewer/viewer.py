"""Joins the page to the scene. All the work is done in the one thread that calls `step`, so nothing needs a lock."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

import numpy as np
import viser

from ..geometry.vectors import box_diagonal, length
from ..raster.marks import GREEN, MARK_COLOURS
from ..raster.scene.layers import Rgba
from ..raster.scene.shaders import WHITE
from ..reports.plain import verdict
from ..runner.project.project import Project
from ..runner.report.highlight import MARKS
from ..schema.base import Array
from ..schema.faults import LoadError
from ..schema.findings import Finding
from ..schema.settings import SettingsError
from ..schema.wording import counted
from . import details, faces, framing
from .canvas import Canvas
from .checked import Checked
from .panel import Panel
from .picking import Hit, Picker
from .state import State
from .watching import Watcher

_PICKED = (1.0, 1.0, 1.0)
_DIMMED, _GHOST = (0.45, 0.45, 0.45, 1.0), (1.0, 1.0, 1.0, 0.18)  # the model's tints
_WAIT = 0.1  # seconds


class Viewer:
    def __init__(self, server: viser.ViserServer, checked: Checked, project: Callable[[], Project]) -> None:
        """`project` reads the settings again."""
        self._project = project
        self._queue: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._canvas, self._panel, self._watcher = Canvas(server), Panel(server.gui, self), Watcher()
        self._finding: Finding | None = None
        self._face = -1  # which of the finding's faces the camera is on; -1 for all
        self._picked: Hit | None = None
        self._see_through = False
        self._moved: str | None = None  # the DOF that was last changed, as it is likely to change again
        self._is_stale = False
        self._open(checked, None)
        self._canvas.look(self._whole)
        server.scene.on_click()(lambda click: self.later(partial(self.pick, click.ray_origin, click.ray_direction)))

    def later(self, action: Callable[[], None]) -> None:
        self._queue.put(action)

    def step(self) -> None:
        """Does what the user has asked for meanwhile, or waits a moment. A slider's many changes are drawn as one."""
        with suppress(Empty):
            self._queue.get(timeout=_WAIT)()
        while not self._queue.empty():
            self._queue.get()()
        if self._is_stale:
            self._draw()
        if self._watcher.has_changed():
            self._reload()

    def _reload(self) -> None:
        self._panel.say("Reloading…")
        try:
            checked = Checked(self._project())
        except (LoadError, SettingsError, OSError) as error:
            why = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
            self._panel.say("The file cannot be loaded, so this is its last version.", why)
        else:
            self._open(checked, self._state)

    def _open(self, checked: Checked, before: State | None) -> None:
        self._checked, self._state, self._picked = checked, State(checked, before), None
        self._watcher.watch(checked.watched)
        fingerprint = self._finding and self._finding.fingerprint
        self._finding = next((each for each in checked.findings if each.fingerprint == fingerprint), None)
        self._face = -1
        low, high = checked.model.bounds
        self._canvas.size = float(length(high - low)) or 1.0
        self._draw()
        self._whole = framing.whole(checked, self._visible, self._worlds)
        self._describe_finding()
        self._panel.list_findings(checked.findings)
        self._panel.list_states(self._state)
        self._panel.list_dofs(self._state)
        self._panel.list_warnings([*checked.model.warnings, *checked.model.losses])
        self._panel.say(verdict(checked.report))

    def _draw(self) -> None:
        state = self._state
        self._visible, self._worlds, self._is_stale = state.visible(), state.worlds(), False
        shown = np.flatnonzero(self._visible).tolist() if self._moved else []
        moving = [number for number in shown if state.label_of(state.nodes[number]) == self._moved]
        self._canvas.draw(self._checked.model, self._visible, self._worlds, self._tint(), moving)
        self._paint()

    def _tint(self) -> Rgba:
        if self._see_through:
            return _GHOST
        return _DIMMED if self._finding and len(self._checked.faulty_polygons(self._finding)[0]) else WHITE

    def _paint(self) -> None:
        for name in ("finding", "others", "picked"):
            self._canvas.clear(name)
        if self._finding and (files := self._checked.files_of(self._finding)):
            faulty, others = (
                self._placed(*faces.placings(self._checked, files, chosen, self._visible))
                for chosen in self._checked.faulty_polygons(self._finding)
            )
            self._canvas.outline("others", others, MARK_COLOURS[GREEN])  # paint would hide a copy, or an overlap
            self._canvas.paint("finding", faulty, MARK_COLOURS[MARKS[self._finding.severity]], 0.8)
        if self._picked and self._visible[self._picked.node]:
            _, node, polygon = self._picked
            self._canvas.paint("picked", self._placed(np.array([node]), np.array([polygon])), _PICKED, 0.35)

    def _placed(self, nodes: Array, polygons: Array) -> faces.Faces:
        file = self._state.nodes[nodes[0] if len(nodes) else 0].drawn.file
        return faces.placed(self._checked, file, nodes, polygons, self._worlds)

    def _describe_finding(self) -> None:
        if self._finding is None:
            self._panel.describe(None)
            return
        chosen, others = self._checked.faulty_polygons(self._finding)
        note = counted(len(chosen), "face") + "." if self._face < 0 else f"Face {self._face + 1:,} of {len(chosen):,}."
        nodes, polygons = self._placings(self._finding, np.ones_like(self._visible))
        if not len(chosen):
            note = "It is not about any face, so nothing is painted."
        elif not len(nodes):
            note += " Nothing in this scene places it."
        elif not len(self._placed(nodes, polygons).points):
            note += " It lies too far off to be drawn, or its position is not a number."
        elif len(others):
            note += " The other face of each pair is outlined in green."
        self._panel.describe(details.of_finding(self._finding, note), has_next=len(chosen) > 1)

    def _placings(self, finding: Finding, among: Array) -> tuple[Array, Array]:
        chosen = self._checked.faulty_polygons(finding)[0]
        chosen = chosen if self._face < 0 else chosen[self._face : self._face + 1]
        return faces.placings(self._checked, self._checked.files_of(finding), chosen, among)

    def _fly_to(self, finding: Finding) -> None:
        self._picked, self._visible, self._worlds = None, self._state.visible(), self._state.worlds()
        nodes, polygons = self._placings(finding, self._visible)
        if not len(nodes) and len(anywhere := self._placings(finding, np.ones_like(self._visible))[0]):
            self._state.show(int(anywhere[0]))
            self._visible = self._state.visible()
            self._panel.list_states(self._state)
            nodes, polygons = self._placings(finding, self._visible)
        first = np.unique(polygons, return_index=True)[1]  # of an instance's many placements, one is enough
        framed = self._placed(nodes[first], polygons[first]) if len(nodes) else None
        if framed and len(framed.points):
            model_size = box_diagonal(self._whole.points) or 1.0
            shot, is_in_sight = framing.close_up(framed, model_size, self._picker())
            self._see_through = not is_in_sight
            self._panel.show_see_through(self._see_through)
            self._canvas.look(shot)
        self._draw()
        self._describe_finding()

    def _picker(self) -> Picker:
        return Picker(self._checked.model, self._visible, self._worlds)

    def pick(self, start: tuple[float, float, float], direction: tuple[float, float, float]) -> None:
        self._picked = self._picker().first_hit(np.array(start), np.array(direction))
        self._paint()
        if self._picked:
            self._panel.describe(details.of_face(self._checked, self._picked.node, self._picked.polygon))
        else:
            self._describe_finding()

    def choose_finding(self, finding: Finding) -> None:
        if finding in self._checked.findings:  # a reload may have come between
            self._finding, self._face = finding, -1
            self._fly_to(finding)

    def next_face(self) -> None:
        if self._finding and (count := len(self._checked.faulty_polygons(self._finding)[0])):
            self._face = (self._face + 1) % count
            self._fly_to(self._finding)

    def show_all(self) -> None:
        self._finding = self._picked = None
        self._see_through, self._state.forced = False, set()
        self._draw()
        self._panel.describe(None)
        self._panel.show_see_through(False)
        self._canvas.look(self._whole)

    def set_see_through(self, value: bool) -> None:
        self._see_through = value
        self._draw()

    def set_level(self, level: int) -> None:
        self._state.level, self._state.forced = min(level, self._state.level_count - 1), set()
        self._draw()

    def set_mask(self, label: str, mask: int) -> None:
        if label in self._state.switches:
            self._state.masks[label], self._state.forced = mask, set()
            self._draw()

    def set_motion(self, label: str, kind: str, value: float) -> None:
        if label in self._state.dofs:
            self._state.motions.setdefault(label, {})[kind] = value
            self._moved, self._is_stale = label, True
