"""A real Git repository in the working directory, cut off from this machine's settings."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.projects import PATH


def git(*arguments):
    done = subprocess.run(["git", *map(str, arguments)], capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit(folder="."):
    git("-C", folder, "add", "--all")
    git("-C", folder, "commit", "--message", "a change")


def lfs_pointer(content, is_stored=True):
    """What Git LFS commits for these bytes. It keeps them in the repository's store."""
    id = hashlib.sha256(content).hexdigest()
    if is_stored:
        path = Path(".git/lfs/objects", id[:2], id[2:4], id)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return f"version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize {len(content)}\n"


@pytest.fixture
def repository(tmp_path, tmp_path_factory, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("Git is not installed")
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    settings = tmp_path_factory.mktemp("git") / "config"
    settings.write_text("[user]\nname = t\nemail = t@example.org\n[maintenance]\nauto = false\n")
    for name, value in {"GIT_CONFIG_GLOBAL": str(settings), "GIT_CONFIG_NOSYSTEM": "1", "PATH": PATH}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    git("init", "--initial-branch", "main", "--template=")
    return tmp_path
