"""Small pieces of English that messages share."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from difflib import get_close_matches

_MOST_COMPARISONS = 2000  # up to which every word is compared with every choice
_MOST_VOTES = 2000  # for one word
_SHORTLIST = 8
_NEIGHBOURS = 2


def counted(count: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("sh") else "s")
    return f"{count:,} {noun if count == 1 else plural}"


def in_bytes(size: float) -> str:
    for unit in ("bytes", "KiB", "MiB"):
        if size < 1024:
            return f"{size:,.{0 if unit == 'bytes' else 1}f} {unit}"
        size /= 1024
    return f"{size:,.1f} GiB"


def listed(words: Sequence[str], most: int = 4, joint: str = "and") -> str:
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joint} {words[-1]}"


def nearest(word: str, choices: Sequence[str]) -> str | None:
    """The choice that `word` is most likely a typo for."""
    by_folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def nearest_of_each(words: Sequence[str], choices: Collection[str]) -> dict[str, str | None]:
    """As `nearest`, in time that grows with the sum of the two counts and not with their product."""
    if not words:
        return {}
    ordered = sorted(choices)
    if len(words) * len(ordered) <= _MOST_COMPARISONS:
        return {word: nearest(word, ordered) for word in words}
    index = _ChoiceIndex(ordered, words)
    return {word: nearest(word, index.shortlist(word)) for word in words}


def _trigrams(word: str) -> list[str]:
    padded = f"\0{word.casefold()}\0"
    return [padded[start : start + 3] for start in range(len(padded) - 2)]


class _ChoiceIndex:
    def __init__(self, choices: list[str], words: Sequence[str]) -> None:
        self._choices = sorted(choices, key=str.casefold)
        self._holders: dict[str, list[str]] = {trigram: [] for word in words for trigram in _trigrams(word)}
        for choice in self._choices:
            for trigram in self._holders.keys() & _trigrams(choice):
                self._holders[trigram].append(choice)

    def shortlist(self, word: str) -> list[str]:
        """The choices that share most of the word's rarer trigrams, and its neighbours in alphabetical order."""
        votes: Counter[str] = Counter()
        spare = _MOST_VOTES
        for holders in sorted((self._holders[trigram] for trigram in dict.fromkeys(_trigrams(word))), key=len):
            if len(holders) > spare:
                break
            votes.update(holders)
            spare -= len(holders)
        place = bisect_left(self._choices, word.casefold(), key=str.casefold)
        neighbours = self._choices[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
        return [*neighbours, *(choice for choice, _ in votes.most_common(_SHORTLIST))]
