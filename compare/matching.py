"""Finding what each node has become: by path and name first, then by content, and at last by likeness."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from .tree import TOP, Tree

Key = Callable[[Tree, int], Hashable]  # None: this key says nothing of the node
_LIKENESS_FOR_A_RENAME = 0.5
_WEIGHT_OF_A_HINT = 0.4  # the kind, or an automatic name, which a save may have given to another node
_WEIGHT_OF_CHILDREN = 2  # each child that a pair does not share is one more change, however few faces it has
_MOST_SHARERS = 50  # of a trait. One that more siblings have tells little, and would take quadratic time


def _label_and_content(tree: Tree, index: int) -> Hashable:
    return tree.nodes[index].label, tree.contents[index]


def _name_and_content(tree: Tree, index: int) -> Hashable:
    return tree.names[index], tree.contents[index]


def _name(tree: Tree, index: int) -> Hashable:
    return (tree.names[index], type(tree.nodes[index])) if tree.names[index] else None


def _name_and_kind(tree: Tree, index: int) -> Hashable:
    return (tree.names[index], tree.kinds[index]) if tree.names[index] else None


def _content(tree: Tree, index: int) -> Hashable:
    return tree.contents[index]


def _content_unless_empty(tree: Tree, index: int) -> Hashable:
    is_empty = not (tree.nodes[index].children or tree.faces.node_digests[index]) and tree.kinds[index] == "group"
    return None if is_empty else tree.contents[index]


def _place(tree: Tree, index: int) -> Hashable:
    """All that is left to go by. References that differ in both target and place are not the same one."""
    node, kind = tree.nodes[index], tree.kinds[index]
    if tree.parent[index] == TOP and kind != "model":
        return type(node)
    return tree.names[index], kind, repr(node.transform) if kind in ("external", "instance") else None


def _label(tree: Tree, index: int) -> Hashable:
    node = tree.nodes[index]
    return (node.label, type(node)) if node.label else None


class Matching:
    def __init__(self, old: Tree, new: Tree) -> None:
        self.old, self.new = old, new
        self.new_of, self.old_of = {TOP: TOP}, {TOP: TOP}
        self._order = [TOP]  # of the old nodes, as they were matched
        self._descend(0, self._match_surely)
        # Nodes that have moved are taken out first, or they would be matched with strangers that resemble them.
        for key in (_label_and_content, _name_and_content, _name_and_kind, _content_unless_empty):
            self._match_anywhere(key, unique=True)
        self._descend(0, self._match_by_likeness)
        self._match_anywhere(_name_and_content, unique=False)

    def pairs(self) -> Iterator[tuple[int, int]]:
        """In the order of the new tree."""
        return ((self.old_of[index], index) for index in self.new.parent if index in self.old_of)

    def _pair(self, old: int, new: int) -> None:
        self.new_of[old], self.old_of[new] = new, old
        self._order.append(old)

    def _unmatched(self, olds: Iterable[int], news: Iterable[int]) -> tuple[list[int], list[int]]:
        return [each for each in olds if each not in self.new_of], [each for each in news if each not in self.old_of]

    def _descend(self, first: int, match: Callable[[list[int], list[int]], None]) -> None:
        """Matches the children of the pairs from that one on, and of those that this adds."""
        while first < len(self._order):
            parent = self._order[first]
            olds, news = self._unmatched(self.old.children[parent], self.new.children[self.new_of[parent]])
            if olds and news:
                match(olds, news)
            first += 1

    def _with_equal(self, key: Key, olds: list[int], news: list[int], unique: bool) -> list[tuple[int, int]]:
        groups: dict[Hashable, tuple[list[int], list[int]]] = {}
        olds, news = self._unmatched(olds, news)
        for side, (tree, indices) in enumerate(((self.old, olds), (self.new, news)) if olds and news else ()):
            for index in indices:
                groups.setdefault(key(tree, index), ([], []))[side].append(index)
        groups.pop(None, None)
        wanted = (group for group in groups.values() if not unique or len(group[0]) == len(group[1]) == 1)
        return [pair for group in wanted for pair in zip(*group, strict=False)]

    def _match(self, key: Key, olds: list[int], news: list[int], unique: bool = False) -> None:
        for pair in self._with_equal(key, olds, news, unique):
            self._pair(*pair)

    def _match_surely(self, olds: list[int], news: list[int]) -> None:
        self._match(_label_and_content, olds, news)
        self._match(_name_and_content, olds, news)
        self._match(_name, olds, news, unique=True)
        self._match(_content, olds, news)

    def _match_anywhere(self, key: Key, unique: bool) -> None:
        for old, new in self._with_equal(key, list(self.old.parent), list(self.new.parent), unique):
            if old not in self.new_of and new not in self.old_of:  # it may have been matched with its parent
                self._pair(old, new)
                self._descend(len(self._order) - 1, self._match_surely)

    def _match_by_likeness(self, olds: list[int], news: list[int]) -> None:
        self._match_surely(olds, news)
        olds, news = self._unmatched(olds, news)
        is_plain = len(olds) == len(news) == 1 and _place(self.old, olds[0]) == _place(self.new, news[0])
        if olds and news and not is_plain:
            for _, old, new in sorted(self._candidates(olds, news)):
                if old not in self.new_of and new not in self.old_of:
                    self._pair(old, new)
        self._match(_label, olds, news)
        self._match(_place, olds, news)

    def _candidates(self, olds: list[int], news: list[int]) -> Iterator[tuple[float, int, int]]:
        """Pairs that have something in common. The least number is the likeliest."""
        traits = {new: _traits(self.new, new, self.old_of.get) for new in news}
        sharers: dict[Hashable, list[int]] = {}
        for new in news:
            for trait in traits[new].all:
                sharers.setdefault(trait, []).append(new)
        for old in olds:
            own = _traits(self.old, old, lambda child: child if child in self.new_of else None)
            lists = (sharers.get(trait, []) for trait in own.all)
            for new in {each for some in lists if len(some) <= _MOST_SHARERS for each in some}:
                old_node, new_node = self.old.nodes[old], self.new.nodes[new]
                likeness, children = _overlap(own.all, traits[new].all), _overlap(own.children, traits[new].children)
                is_of_a_kind = self.old.kinds[old] == self.new.kinds[new]
                may_be_renamed = max(likeness, children) >= (_LIKENESS_FOR_A_RENAME if is_of_a_kind else 1)
                if type(old_node) is type(new_node) and (self.old.names[old] == self.new.names[new] or may_be_renamed):
                    hints = (old_node.label == new_node.label) + is_of_a_kind
                    yield -likeness - _WEIGHT_OF_CHILDREN * children - _WEIGHT_OF_A_HINT * hints, old, new


class _Traits(NamedTuple):
    all: set[Hashable]
    children: set[Hashable]


def _traits(tree: Tree, index: int, identity: Callable[[int], int | None]) -> _Traits:
    """`identity` gives the old index of a node that has been matched."""
    children: set[Hashable] = set()
    for child in tree.nodes[index].children:
        partner = identity(child)
        children.add(("child", (tree.names[child] or tree.contents[child]) if partner is None else partner))
    groups = tree.fields(index).items()
    own = {(kind, repr(fields)) for kind, fields in groups if fields.keys() != {"record"}}
    return _Traits({*tree.sample(index), *own, *children}, children)


def _overlap(old: set[Hashable], new: set[Hashable]) -> float:
    return len(old & new) / max(len(old | new), 1)
