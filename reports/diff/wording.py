"""What the forms of a comparison say alike."""

from collections.abc import Iterable

from ...schema.diff import Change, Diff, Totals
from ...schema.wording import counted, in_bytes


def verdict(diff: Diff) -> str:
    summary = diff.summary
    changes = f"{counted(summary.changes, 'change')} in {counted(summary.changed_files, 'file')}"
    changes += f", {summary.breaking:,} breaking." if summary.breaking else ", none breaking."
    if diff.trouble:
        files = counted(len({each.file for each in diff.trouble}), "file")
        return f"Trouble: {files} could not be compared." + (f" Besides, {changes}" if summary.changes else "")
    if summary.changes:
        return changes
    return f"No change in {counted(summary.files, 'scene file')}." if summary.files else "No scene files found."


def trouble_lines(diff: Diff) -> list[tuple[str, str]]:
    """Each a file, and what is wrong with it on which side."""
    sides: dict[tuple[str, str], list[str]] = {}
    for each in diff.trouble:
        sides.setdefault((each.file, each.message), []).append(getattr(diff, each.side))
    return [
        ("everything" if file == "." else file, f"in {' and '.join(dict.fromkeys(names))}: {message}")
        for (file, message), names in sides.items()
    ]


def sections(changes: Iterable[Change]) -> dict[str, dict[str, list[Change]]]:
    """By heading, the breaking ones first, and then by file."""
    result: dict[str, dict[str, list[Change]]] = {}
    for change in changes:
        if change.breaking:
            heading = "Breaking changes"
        else:
            heading = "Other changes" if "Breaking changes" in result else "Changes"
        result.setdefault(heading, {}).setdefault(change.file, []).append(change)
    return result


def totals(diff: Diff) -> list[tuple[str, str, str]]:
    """Each a measure of the changed files, with its old and its new value."""
    old, new = diff.summary.old, diff.summary.new
    if old == new == Totals():
        return []
    memory = in_bytes(old.texture_memory), in_bytes(new.texture_memory)
    if memory[0] == memory[1] and old.texture_memory != new.texture_memory:
        memory = counted(old.texture_memory, "byte"), counted(new.texture_memory, "byte")
    return [
        ("Triangles", f"{old.triangles:,}", f"{new.triangles:,}"),
        ("Texture memory", *memory),
        ("Bounds", _bounds(old), _bounds(new)),
    ]


def _bounds(totals: Totals) -> str:
    if totals.min is None or totals.max is None:
        return "none"
    low, high = (", ".join(f"{round(value, 3) + 0.0:.10g}" for value in corner) for corner in (totals.min, totals.max))
    return f"({low}) to ({high}) m"
