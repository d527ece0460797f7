"""The nodes that were added, removed, renamed or moved."""

from collections import Counter
from collections.abc import Container, Iterator

from ..schema.diff import Change, Rows
from ..schema.nodes import Geometry, Instance
from ..schema.wording import counted, listed
from .matching import Matching
from .tree import TOP, Tree

_CONTROLS = ("dof", "switch")  # what a simulator's program drives
_ASKED = ", and another file asks for it"


def node_changes(matching: Matching, lost_names: set[str]) -> Iterator[Change]:
    """`lost_names` are those that other files ask for, and that the new version lacks."""
    old, new = matching.old, matching.new
    for index, members in _unmatched_subtrees(old, matching.new_of):
        yield _removal(matching, index, members, lost_names)
    for index, members in _unmatched_subtrees(new, matching.old_of):
        faces = new.faces.of_nodes(members)
        yield Change(
            kind="node-added",
            node=new.path(index),
            new=new.nodes[index].label,
            breaking=_is_in_a_kept_mask(new, index, old, matching.old_of),
            message=f"{new.title(index)} was added{_with_contents(new, members)}",
            count=len(faces),
            rows=Rows(added=new.faces.rows(faces)),
        )
    for before, after in matching.pairs():
        if old.names[before] != new.names[after] and old.nodes[before].name != new.nodes[after].name:
            yield _rename(matching, before, after, lost_names)
        if matching.new_of.get(old.parent[before]) != new.parent[after] and not _is_shared(matching, before, after):
            yield _move(matching, before, after)
    yield from _link_changes(matching)


def rows_below(matching: Matching, before: int, after: int) -> Rows:
    """For a change that shows on all that a node holds."""
    sides = (matching.old, before), (matching.new, after)
    old, new = (tree.faces.rows(tree.faces.of_nodes(list(tree.below(index)))) for tree, index in sides)
    return Rows(changed_old=old, changed_new=new)


def _unmatched_subtrees(tree: Tree, matched: Container[int]) -> Iterator[tuple[int, list[int]]]:
    """The top and the members of each. A model that comes or goes with its instances is a part of their change."""
    placed = {child for node in tree.nodes if isinstance(node, Instance) for child in node.children}
    seen: set[int] = set()
    tops = [index for index, parent in tree.parent.items() if index not in matched and parent in matched]
    for top in sorted(tops, key=placed.__contains__):
        members, stack = [], [top]
        while stack:
            if (index := stack.pop()) not in matched and index not in seen:
                seen.add(index)
                members.append(index)
                stack += tree.nodes[index].children
        if members:
            yield top, members


def _with_contents(tree: Tree, members: list[int]) -> str:
    counts = {"node": len(members) - 1, tree.scene.source.format.polygon: len(tree.faces.of_nodes(members))}
    contents = [counted(count, noun) for noun, count in counts.items() if count]
    return f", with {listed(contents)}" if contents else ""


def _removal(matching: Matching, index: int, members: list[int], lost_names: set[str]) -> Change:
    old = matching.old
    faces = old.faces.of_nodes(members)
    rows = old.faces.rows(faces)
    controls = [each for each in members if old.kinds[each] in _CONTROLS]
    asked = lost_names.intersection([*(old.names[each] for each in members), *map(old.faces.names.get, rows)])
    message = f"{old.title(index)} was removed{_with_contents(old, members)}"
    if inner := [old.title(each) for each in controls if each != index]:
        message += f"; it held {listed(inner)}"
    if asked:
        message += f"; another file asks for {listed(sorted(asked))}"
    return Change(
        kind="node-removed",
        node=old.path(index),
        old=old.nodes[index].label,
        breaking=bool(controls or asked) or _is_in_a_kept_mask(old, index, matching.new, matching.new_of),
        message=message,
        count=len(faces),
        rows=Rows(removed=rows),
    )


def _is_in_a_kept_mask(tree: Tree, index: int, other: Tree, partners: dict[int, int]) -> bool:
    """Whether a mask that both versions have shows this child, and so shows other children in the other version."""
    parent = tree.parent[index]
    if parent == TOP or parent not in partners:
        return False
    node, partner = tree.nodes[parent], other.nodes[partners[parent]]
    if not (isinstance(node, Geometry) and node.switch and isinstance(partner, Geometry) and partner.switch):
        return False
    number = node.children.index(index)
    return any(number in mask.show for mask in node.switch.masks[: len(partner.switch.masks)])


def _rename(matching: Matching, before: int, after: int, lost_names: set[str]) -> Change:
    old = matching.old
    was, now = old.nodes[before].name, matching.new.nodes[after].name
    return Change(
        kind="node-renamed",
        node=old.path(before),
        old=was,
        new=now,
        breaking=bool(was) and (old.kinds[before] in _CONTROLS or was in lost_names),
        message=f"{old.title(before)} is now {now or 'without a name'}{_ASKED if was in lost_names else ''}",
    )


def _is_shared(matching: Matching, before: int, after: int) -> bool:
    """Whether it has only got another first parent, while one of its parents has stayed."""
    old, new = matching.old, matching.new
    old_parent, new_parent = matching.old_of.get(new.parent[after]), matching.new_of.get(old.parent[before])
    is_kept = new_parent is not None and after in new.links(new_parent)
    return is_kept or (old_parent is not None and before in old.links(old_parent))


def _move(matching: Matching, before: int, after: int) -> Change:
    old, new = matching.old, matching.new
    was, now = old.path(old.parent[before]), new.path(new.parent[after])
    route = "to another parent" if was == now else f"from {was or 'the top'} to {now or 'the top'}"
    sides = (old, before, new, matching.new_of), (new, after, old, matching.old_of)
    return Change(
        kind="node-moved",
        node=old.path(before),
        old=was,
        new=now,
        breaking=any(_is_in_a_kept_mask(*side) for side in sides),
        message=f"{old.title(before)} moved {route}",
        rows=rows_below(matching, before, after),
    )


def _link_changes(matching: Matching) -> Iterator[Change]:
    """An instance may place another model, and a shared node may gain or lose a parent."""
    old, new = matching.old, matching.new
    for before, after in [(TOP, TOP), *matching.pairs()]:
        old_links, new_links = old.links(before), new.links(after)
        if not (old_links or new_links):
            continue
        if after != TOP and new.kinds[after] == "instance":
            if [*map(matching.new_of.get, old_links)] != list(new_links):
                was, now = (
                    tree.label(links[0]) if links else "nothing" for tree, links in ((old, old_links), (new, new_links))
                )
                model = "another model" if was == now else f"{now}, was {was}"
                message = f"an instance in {new.label(after)} now places {model}"
                yield Change(kind="instance", node=new.path(after), old=was, new=now, message=message)
            continue
        had = Counter(matching.new_of[child] for child in old_links if child in matching.new_of)
        has = Counter(child for child in new_links if child in matching.old_of)
        for child in (has - had) + (had - has) if has != had else ():
            former, is_added = matching.old_of[child], has[child] > had[child]
            is_first_parent = new.parent[child] == after if is_added else old.parent[former] == before
            if is_first_parent and not _is_shared(matching, former, child):
                continue  # it has moved
            verb = "added to" if is_added else "removed from"
            yield Change(
                kind="node-added" if is_added else "node-removed",
                node=new.path(after),
                message=f"shared {new.title(child)} was {verb} {new.label(after)}",
            )
