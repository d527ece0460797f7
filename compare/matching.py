"""Finding what each node has become: by path and name first, then by content, and at last by likeness."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator

from .tree import TOP, Tree

Key = Callable[[Tree, int], Hashable]  # None: this key says nothing of the node
_LIKENESS_FOR_A_RENAME = 0.5
_WEIGHT_OF_A_LABEL = 0.4  # an automatic one, which a save may have given to another node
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
        old_tree, new_tree = self.old, self.new
        traits = {new: _traits(new_tree, new, self.old_of.get) for new in news}
        sharers: dict[Hashable, list[int]] = {}
        for new in news:
            for trait in traits[new]:
                sharers.setdefault(trait, []).append(new)
        for old in olds:
            own = _traits(old_tree, old, lambda child: child if child in self.new_of else None)
            lists = (sharers.get(trait, []) for trait in own)
            for new in Counter(each for some in lists if len(some) <= _MOST_SHARERS for each in some):
                likeness = len(own & traits[new]) / len(own | traits[new])
                is_namesake = old_tree.names[old] == new_tree.names[new]
                is_of_a_kind = old_tree.kinds[old] == new_tree.kinds[new]
                if type(old_tree.nodes[old]) is not type(new_tree.nodes[new]):
                    continue
                if is_namesake or likeness >= (_LIKENESS_FOR_A_RENAME if is_of_a_kind else 1):
                    same_label = old_tree.nodes[old].label == new_tree.nodes[new].label
                    yield -(likeness + _WEIGHT_OF_A_LABEL * (same_label + is_of_a_kind)), old, new


def _traits(tree: Tree, index: int, identity: Callable[[int], int | None]) -> set[Hashable]:
    """`identity` gives the old index of a node that has been matched."""
    traits: set[Hashable] = set(tree.sample(index))
    for kind, fields in tree.fields(index).items():
        if fields.keys() != {"record"}:
            traits.add((kind, repr(fields)))
    for child in tree.nodes[index].children:
        partner = identity(child)
        traits.add(("child", tree.names[child] or tree.contents[child] if partner is None else partner))
    return traits
