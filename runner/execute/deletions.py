"""The empty files with which a version of a CDB datastore deletes those of an earlier version."""

import os
from pathlib import Path

from ...loader.files import is_empty
from ...rules.cdb.naming import is_replaceable
from ..project.policy import policy_for
from ..project.project import Project


def is_deletion_marker(project: Project, path: str) -> bool:
    """Only under the CDB rules: elsewhere an empty file is a failed export or copy."""
    if not is_replaceable(os.path.basename(path)) or not is_empty(Path(path)):
        return False
    rules = policy_for(project, path).rules
    return project.config_of(path).settings.profile == "cdb" or any(rule.startswith("cdb-") for rule in rules)
