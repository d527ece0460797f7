"""The sets of rules that a run starts from."""

from collections.abc import Mapping
from typing import NamedTuple

from ...schema.settings import Profile
from .registry import RULES, Rule


class _ProfileRules(NamedTuple):
    takes: tuple[Profile, ...]  # the rules that declare these
    without: tuple[str, ...] = ()


# A CDB palette lists every skin, the standard's own paths have backslashes, and its readers ignore LOD distances.
_NORMAL_IN_CDB = ("unused-texture", "backslash-path", "inverted-lod-range", "lod-range-gap", "overlapping-lod-ranges")
# A `cdb` rule reports the same fault, and cites the requirement.
_RESTATED_FOR_CDB = (
    "absolute-path",
    "external-in-other-units",
    "reversed-normals",
    "self-crossing-polygon",
    "warped-polygon",
)
_PROFILES: dict[Profile, _ProfileRules] = {
    "default": _ProfileRules(("default",)),
    "strict": _ProfileRules(("default", "strict")),
    "cdb": _ProfileRules(("default", "cdb"), without=(*_NORMAL_IN_CDB, *_RESTATED_FOR_CDB)),
}


def rules_of(profile: Profile, rules: Mapping[str, Rule] = RULES) -> set[str]:
    takes, without = _PROFILES[profile]
    return {name for name, rule in rules.items() if rule.profile in takes and name not in without}
