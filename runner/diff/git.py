"""Reading a Git repository through the `git` program. Nothing here writes to it, or uses the network."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import IO, NamedTuple

from ...loader.resolve.storage import is_lfs_pointer
from ...schema.settings import SettingsError
from ..project.names import as_on_disk, path_from

FOLDER, LINK, SUBMODULE = 0o040000, 0o120000, 0o160000

# A partial clone would fetch what it lacks. Older versions of Git heed only the list of protocols.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_POINTER = re.compile(rb"^oid sha256:([0-9a-f]{64})\r?$", re.MULTILINE)
_CHUNK_BYTES = 2**20


class GitError(SettingsError):
    pass


class TreeEntry(NamedTuple):
    mode: int
    id: str


class Repository(ExitStack):
    """The one whose working tree holds that folder. Leaving its `with` block ends its processes."""

    def __init__(self, folder: str) -> None:
        super().__init__()
        # A hook is given these, and they would hide every submodule behind the outer repository.
        self._environment = {name: value for name, value in os.environ.items() if name not in _OF_ONE_REPOSITORY}
        self._environment |= _OFFLINE
        self._submodules: dict[str, Repository | None] = {}
        self.top = folder
        self.top = as_on_disk(os.path.realpath(self._line("rev-parse", "--show-toplevel")))

    def _start(self, *arguments: str, errors: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        try:
            command = ["git", "-C", self.top, *arguments]
            return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, env=self._environment)
        except OSError as error:
            raise GitError(f"git cannot be run ({error.strerror}); install it, and put it on the PATH") from None

    def _run(self, *arguments: str, given: bytes = b"") -> bytes:
        """Status 1 is how a command says that there is no such thing."""
        with self._start(*arguments) as process:
            output, errors = process.communicate(given)
        if process.returncode not in (0, 1):
            complaint = " ".join(errors.decode(errors="replace").split()).removeprefix("fatal: ")
            raise GitError(f"git says: {complaint}")
        return output

    def _line(self, *arguments: str, given: bytes = b"") -> str:
        return _decoded(self._run(*arguments, given=given).removesuffix(b"\n"))

    def _id(self, revision: str) -> str | None:
        """The text goes to standard input, where it cannot be taken for an option."""
        if not revision.isprintable():
            return None
        answer = self._line("cat-file", "--batch-check=%(objectname)", given=os.fsencode(revision) + b"\n")
        return answer if re.fullmatch("[0-9a-f]+", answer) else None

    def find_commit(self, revision: str) -> str | None:
        found = self._id(revision)  # first, as a suffix would become part of a search such as `:/text`
        return found and self._id(f"{found}^{{commit}}")

    def commit(self, revision: str) -> str:
        if found := self.find_commit(revision):
            return found
        raise GitError(f'Git knows no commit "{revision}"{self._shallow_hint()}')

    def merge_base(self, first: str, second: str) -> str:
        if found := self._line("merge-base", self.commit(first), self.commit(second)):
            return found
        raise GitError(f'"{first}" and "{second}" have no common ancestor{self._shallow_hint()}')

    def _shallow_hint(self) -> str:
        is_shallow = self._line("rev-parse", "--is-shallow-repository") == "true"
        return "; this clone is shallow, so fetch more of its history" if is_shallow else ""

    @cached_property
    def _objects(self) -> tuple[IO[bytes], IO[bytes]]:
        process = self.enter_context(self._start("cat-file", "--batch", errors=subprocess.DEVNULL))
        assert process.stdin
        assert process.stdout
        return process.stdin, process.stdout

    def read(self, id: str, name: str) -> Iterator[bytes]:
        """An object, in chunks. Take them all before asking for another. `name` is for an error."""
        requests, answers = self._objects
        requests.write(f"{id}\n".encode())
        requests.flush()
        header = answers.readline().split()
        if len(header) != 3:
            raise GitError(f"this clone lacks the content of {name}, as a partial clone may; scenelint never fetches")
        left = int(header[2])
        while left:
            if not (chunk := answers.read(min(left, _CHUNK_BYTES))):
                raise GitError(f"Git could not read {name} to its end; try `git fsck`")
            left -= len(chunk)
            yield chunk
        answers.read(1)

    def tree(self, id: str, name: str) -> dict[str, TreeEntry]:
        """Of a tree or a commit."""
        data = b"".join(self.read(f"{id}^{{tree}}", name))
        records = re.findall(rb"(\d+) ([^\0]*)\0(.{%d})" % (len(id) // 2), data, re.DOTALL)
        return {_decoded(entry): TreeEntry(int(mode, 8), digest.hex()) for mode, entry, digest in records}

    def submodule(self, folder: str) -> "Repository | None":
        """None unless a repository is checked out there."""
        if folder not in self._submodules:
            is_there = os.path.exists(os.path.join(folder, ".git"))
            self._submodules[folder] = self.enter_context(Repository(folder)) if is_there else None
        return self._submodules[folder]

    def _listed(self, *options: str) -> list[str]:
        return _decoded(self._run("ls-files", "-z", *options)).split("\0")[:-1]

    @cached_property
    def _ignored(self) -> set[str]:
        names = self._listed("--others", "--ignored", "--exclude-standard", "--directory")
        return {path_from(name, self.top) for name in names}

    def ignores(self, path: str) -> bool:
        """For a path in the working tree."""
        folder = self.top
        for step in path[len(self.top) :].strip(os.sep).split(os.sep):
            folder = os.path.join(folder, step)
            if folder in self._ignored:
                return True
            if step and folder != path and not os.path.islink(folder) and (inner := self.submodule(folder)):
                return inner.ignores(path)
        return False

    @cached_property
    def left_out(self) -> set[str]:
        """The files that a sparse checkout does not have."""
        paths = (path_from(line[2:], self.top) for line in self._listed("-t") if line.startswith("S"))
        return {path for path in paths if not os.path.lexists(path)}

    @cached_property
    def makes_links(self) -> bool:
        """If not, as is usual on Windows, a link is checked out as a file that holds its target."""
        return self._line("config", "--type=bool", "core.symlinks") != "false"

    @cached_property
    def _lfs_store(self) -> str:
        shared = os.path.join(self.top, self._line("rev-parse", "--git-common-dir"))
        return os.path.join(shared, self._line("config", "lfs.storage") or "lfs", "objects")

    def lfs_content(self, id: str) -> str | None:
        """The file of the local store, if it is there and whole."""
        path = os.path.join(self._lfs_store, id[:2], id[2:4], id)
        with suppress(OSError), open(path, "rb") as file:
            return path if hashlib.file_digest(file, "sha256").hexdigest() == id else None
        return None


def lfs_id(head: bytes) -> str | None:
    """That of the content which a Git LFS pointer stands for. None for any other file."""
    match = _POINTER.search(head[:1024]) if is_lfs_pointer(head) else None
    return match[1].decode() if match else None


def _decoded(name: bytes) -> str:
    """On Windows `os.fsdecode` refuses what is not UTF-8."""
    return name.decode(errors="replace") if os.name == "nt" else os.fsdecode(name)
