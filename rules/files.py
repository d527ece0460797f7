"""The other files that a scene needs: its textures, shaders and externals, and the paths that lead to them."""

import posixpath
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..schema.faults import LFS_HELP, Fault
from ..schema.files import FileReference
from ..schema.fixes import FindTexture, Fix, NoFix, SetPath
from ..schema.formats import OPENFLIGHT
from ..schema.images import ImageProblem
from .engine.context import RuleContext, Site, cached_view
from .engine.registry import loader_rule, rule
from .path_fixes import in_case_on_disk, relative_path

_SHADER = "shader file"


def _normalised(path: str) -> str:
    """For a cause. A tool that saves the file again may spell the same path in its own way."""
    return posixpath.normpath(path.strip().replace("\\", "/")).casefold()


class _Link(NamedTuple):
    what: str
    file: FileReference
    site: Site
    note: str = ""  # follows the path in a message
    stored: str | None = None  # the path, if the loader has stripped it

    @property
    def folder(self) -> str:
        return self.file.href.removesuffix(self.file.name)

    def fault(self, detail: str, help: str, *, cause: str, fix: Fix | NoFix | None = None) -> Fault:
        message = f"{self.what} {self.file.href or '(no path)'}{self.note} {detail}"
        return self.fault_saying(message, help, cause=cause, fix=fix)

    def fault_saying(self, message: str, help: str, *, cause: str, fix: Fix | NoFix | None) -> Fault:
        places, rows = self.site
        return Fault(cause=_normalised(cause), message=message, help=help, places=places, primitives=rows, fix=fix)

    def set_to(self, path: str | NoFix) -> SetPath | NoFix:
        if self.what == _SHADER:
            return NoFix(reason="only the paths of textures and externals are fixed")
        return path if isinstance(path, NoFix) else SetPath(old=self.file.href, new=path, stored=self.stored)


@cached_view
def _textures(context: RuleContext) -> list[tuple[_Link, ImageProblem | None]]:
    word = context.scene.source.format.image
    return [
        (_Link(word, image.file, Site(places=(context.image_place(image),))), image.problem)
        for image in context.used_images
        if image.file
    ]


def _externals(context: RuleContext) -> Iterator[_Link]:
    for index, external in context.externals.items():
        stored = context.scene.source.padded_paths.get(external.position or 0)
        yield _Link("external file", external.file, Site(places=(context.node_place(index),)), stored=stored)


def _shaders(context: RuleContext) -> Iterator[_Link]:
    for file, place, primitives, owner in context.scene.source.shader_files:
        if owner:
            yield _Link(_SHADER, file, Site(rows=primitives), f", in the palette inherited from {owner},")
        else:
            yield _Link(_SHADER, file, Site(places=(place,)))


@cached_view
def _found(context: RuleContext) -> list[tuple[_Link, Path]]:
    """A path that leads nowhere has one fault, not several."""
    links = [link for link, _ in _textures(context)]
    links += [*_externals(context), *_shaders(context)]
    return [(link, link.file.path) for link in links if link.file.path]


def _not_found(context: RuleContext, link: _Link, fix: Fix | None = None) -> Fault:
    if link.file.absolute:
        detail, help = "was not found, there or beside this file", "add the file, and give a relative path to it"
    else:
        detail, help = "was not found", "add the file, or correct the path; it is relative to this file's folder"
    if not link.file.href.isascii() and context.scene.source.format == OPENFLIGHT:
        help += '. If the name looks wrong, give its code page in the settings, as in text-encoding = "cp1251"'
    return link.fault(detail, help, cause=link.file.href, fix=fix)


@rule("error", family="files", fix="unsafe")
def missing_texture(context: RuleContext) -> Iterator[Fault]:
    """A texture that is in use is not on disk.

    The simulator draws its faces untextured, usually white. The path is tried below the folder of the file that
    names it and of each file that led to that one, and then the bare file name in the same folders.

    Add the image, or correct the path. If your simulator has a search path, give it as `search-paths` in the settings.
    If exactly one file in the project has that name, the fix writes the path to it.
    """
    for link, _ in _textures(context):
        if not link.file.path:
            yield _not_found(context, link, FindTexture(missing=link.file))


@rule("error", family="files")
def unreadable_texture(context: RuleContext) -> Iterator[Fault]:
    """A texture that is in use is on disk, but is not an image.

    The file is empty, may not be opened, or has no valid header. An image that begins well but ends too soon is a
    `cut-off-image`, and one whose pixels are damaged a `corrupt-image`.

    Save or copy the image again.
    """
    for link, problem in _textures(context):
        if problem and problem.kind == "unreadable":
            yield link.fault(f"cannot be read: {problem.reason}", "save or copy the image again", cause=link.file.href)


@rule("note", family="files")
def unknown_image_format(context: RuleContext) -> Iterator[Fault]:
    """A texture is in a format that scenelint cannot read.

    OpenFlight allows any image format, so the file may well be sound. scenelint reads SGI, PNG, JPEG, JPEG 2000,
    TIFF, BMP, GIF, PPM, TGA and DDS.

    Convert the image, or ignore this rule if your simulator reads the format.
    """
    for link, problem in _textures(context):
        if problem and problem.kind == "unknown-format":
            suffix = link.file.href.rpartition(".")[2].lower()
            help = "make sure that the simulator reads it"
            yield link.fault("is in a format that cannot be checked", help, cause=suffix)


@rule("error", family="files")
def lfs_pointer(context: RuleContext) -> Iterator[Fault]:
    """A scene or a texture is a Git LFS pointer instead of the real file.

    A checkout made without Git LFS leaves a few lines of text in place of each large file.

    Install Git LFS and run `git lfs pull`. In CI, turn on LFS in the checkout step.
    """
    for link, problem in _textures(context):
        if problem and problem.kind == "lfs-pointer":
            yield link.fault("is a Git LFS pointer, not the image itself", LFS_HELP, cause=link.file.href)


@rule("warning", family="files", formats=(OPENFLIGHT,))
def missing_shader(context: RuleContext) -> Iterator[Fault]:
    """A program of a Cg or GLSL shader that is in use is not on disk.

    OpenSceneGraph draws the faces without it, and says nothing. The file is looked for in the same way as a texture.
    A shader of an inherited palette is reported in the files that use it.

    Add the file, or correct the path in the shader palette. If your simulator keeps its shaders in a folder of its
    own, give that as `search-paths` in the settings.
    """
    return (_not_found(context, link) for link in _shaders(context) if not link.file.path)


@rule("error", family="files")
def missing_external(context: RuleContext) -> Iterator[Fault]:
    """An externally referenced file is not on disk.

    That part of the scene is left out. The file is looked for in the same way as a texture.

    Add the file, or correct the path.
    """
    return (_not_found(context, link) for link in _externals(context) if not link.file.path)


@loader_rule("error", family="files")
def missing_external_node() -> None:
    """An external reference asks for a node that its file does not have.

    A reference of the form `file.flt<node>` takes one named node from the file. If none has that name, letter case
    included, there is nothing to draw.

    Correct the name in the reference, or in the file.
    """


@loader_rule("warning", family="files", formats=(OPENFLIGHT,))
def external_in_other_units() -> None:
    """An externally referenced file is in other units than the OpenFlight file that refers to it.

    OpenFlight does not say what should happen. OpenSceneGraph and scenelint's previews convert each file by its own
    header; a runtime that takes the numbers as they are draws a model in feet over three times too large. A scale on
    the reference fixes it for one kind of runtime, and breaks it for the other. Scene XML always converts, so its
    references are not reported.

    Convert the model to its parent's units, or ignore this rule if your simulator converts them.
    """


@loader_rule("note", family="files")
def unknown_external_format() -> None:
    """An externally referenced file is in a format that scenelint cannot read.

    Some runtimes load any model format through an external reference, so the file may well be sound.

    Convert the model, or ignore this rule if your simulator reads the format.
    """


@loader_rule("error", family="files")
def external_cycle() -> None:
    """Files refer to each other in a circle.

    A runtime that follows the references runs out of stack or memory. The reference that closes the circle is the
    one reported.

    Remove one of the references.
    """


@rule("warning", family="files", fix="safe")
def absolute_path(context: RuleContext) -> Iterator[Fault]:
    """A texture, shader or external reference has an absolute path.

    It names a drive or folder of the machine that the model was made on. Elsewhere it works only in runtimes that
    fall back to the bare file name, and then only while the file lies beside the model.

    Save the database with relative paths. If your simulator translates the prefix, give it as `remap` in the settings.
    The fix writes the relative path of the file that was found.
    """
    for link, path in _found(context):
        if link.file.absolute:
            found = "; it was found only by its file name" if link.file.by_name else ""
            fix = link.set_to(relative_path(link.file, path, context.scene.source.path))
            help = "make the path relative to this file"
            yield link.fault(f"has an absolute path{found}", help, cause=link.folder, fix=fix)


@rule("warning", family="files", fix="safe")
def path_case(context: RuleContext) -> Iterator[Fault]:
    """A path differs from the name on disk in letter case.

    It loads on Windows and on most Macs, and fails on Linux. It is reported on every system.

    Rename the file, or correct the path. The fix gives the path the letter case on disk.
    """
    for link, path in _found(context):
        if link.file.wrong_case:
            steps = [step for step in link.file.href.replace("\\", "/").split("/") if step not in ("", ".", "..")]
            count = 1 if link.file.by_name else len(steps)
            on_disk = "/".join(path.parts[-count:])
            help = "use the same letter case in both; Linux tells them apart"
            fix = link.set_to(in_case_on_disk(link.file, path))
            yield link.fault(f"is spelt {on_disk} on disk", help, cause=link.file.href, fix=fix)
    yield from context.loader_faults("path-case")


@rule("warning", family="files", fix="safe")
def backslash_path(context: RuleContext) -> Iterator[Fault]:
    """A relative path separates its folders with backslashes.

    Outside Windows a backslash is an ordinary character of a name, and only some runtimes translate it.
    Forward slashes work everywhere.

    Use `/`, as the fix does, or ignore this rule if your runtime translates the paths.
    """
    for link, _ in _found(context):
        if "\\" in link.file.href and not PureWindowsPath(link.file.href.strip()).anchor:
            help = "separate folders with /, which works everywhere"
            fix = link.set_to(link.file.href.replace("\\", "/"))
            yield link.fault("has backslashes in its path", help, cause="", fix=fix)


@rule("warning", family="files", fix="safe")
def padded_path(context: RuleContext) -> Iterator[Fault]:
    """A path begins or ends with white space.

    Editors do not show it, but runtimes take it as part of the name and do not find the file. Only Windows forgives a
    space at the end. scenelint goes on with the file that the path names without it.

    Remove the white space from the path, as the fix does.
    """
    for link, _ in _found(context):
        stored = link.stored or link.file.href
        begins = stored != stored.lstrip()
        # In `file.flt <node>` the path ends before the stored text does.
        ends = stored != stored.rstrip() or link.file.href != link.file.href.rstrip()
        if begins or ends:
            where = "both ends" if begins and ends else "the start" if begins else "the end"
            message = f'{link.what} "{stored}"{link.note} has white space at {where} of its path'
            fix = link.set_to(link.file.href.strip())
            yield link.fault_saying(message, "remove the white space", cause=link.file.href, fix=fix)


@rule("warning", family="files", fix="safe")
def misplaced_file(context: RuleContext) -> Iterator[Fault]:
    """A relative path leads nowhere, but a file of that name lies beside the model.

    OpenSceneGraph falls back to the bare file name, and scenelint goes on with that file. Other runtimes report it
    missing.

    Correct the path, or move the file to where the path says. The fix writes the relative path of the file that was
    found.
    """
    for link, path in _found(context):
        if link.file.by_name and not link.file.absolute:
            detail = "is not at that path; it was found only by its file name"
            fix = link.set_to(relative_path(link.file, path, context.scene.source.path))
            yield link.fault(detail, f"correct the path, or move the file to {link.folder}", cause=link.folder, fix=fix)
