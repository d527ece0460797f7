"""The sets of rules that a run starts from."""

from typing import NamedTuple

from ..schema.settings import Profile
from .registry import RULES


class _Choice(NamedTuple):
    takes: tuple[Profile, ...]  # the rules that declare these
    without: tuple[str, ...] = ()


_PROFILES: dict[Profile, _Choice] = {
    "default": _Choice(("default",)),
    "strict": _Choice(("default", "strict")),
    # A CDB palette lists every skin, and the standard's own paths have backslashes.
    "cdb": _Choice(("default", "cdb"), without=("unused-texture", "backslash-path")),
}


def rules_of(profile: Profile) -> set[str]:
    takes, without = _PROFILES[profile]
    return {name for name, rule in RULES.items() if rule.profile in takes and name not in without}
