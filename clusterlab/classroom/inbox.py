"""Sorts a zip or a folder of submissions by student. Nothing is unpacked, and nothing guessed."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..core.words import listed
from .platforms.roster import Roster
from .source import ClassroomError
from .submission import Ungradable

LARGEST = 100 * 2**20


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    open: Callable[[], IO[Any]]

    def read(self, most: int = LARGEST + 1) -> bytes:
        try:
            with self.open() as stream:
                content = stream.read(most)
        except Exception:  # zipfile has an exception for each way in which an entry can be broken
            raise Ungradable(f"{self.path} cannot be read") from None
        if len(content) > LARGEST:
            raise Ungradable(f"{self.path} is larger than {LARGEST // 2**20} MB")
        return content

    def starts_like_a_notebook(self) -> bool:
        try:
            return b'"cells"' in self.read(200)
        except Ungradable:
            return False


@dataclass
class Parcel:
    """All that one student handed in."""

    files: list[File] = field(default_factory=list)

    def notebooks(self, chosen: str | None) -> list[File]:
        files = [file for file in self.files if file.path.suffix.lower() == ".ipynb"]
        files = files or [file for file in self.files if file.starts_like_a_notebook()]  # renamed
        return [file for file in files if str(file.path) == chosen] or files

    def name(self, chosen: str | None) -> str:
        """Of the file that the feedback is about."""
        return str((self.notebooks(chosen) or self.files)[0].path)

    def notebook(self, chosen: str | None) -> bytes:
        files = self.notebooks(chosen)
        if not files:
            raise Ungradable(f"no notebook, only {listed(file.path for file in self.files)}")
        if len({hash(file.read()) for file in files}) > 1:
            names = listed(file.path for file in files)
            raise Ungradable(
                f"{len(files)} different notebooks, so pick one with --choose: {names}"
            )
        return files[0].read()


def sort(submissions: Path, roster: Roster) -> tuple[dict[str, Parcel], dict[str, str]]:
    """Each student's parcel, by id; and the files that are nobody's, with the reason."""
    parcels, unmatched = defaultdict[str, Parcel](Parcel), {}
    for file in _files(submissions):
        if any(part.startswith((".", "__MACOSX")) and part != ".." for part in file.path.parts):
            continue
        if sender := roster.sender(file.path):
            parcels[sender.student.id].files.append(file)
        else:
            unmatched[str(file.path)] = roster.why_unmatched(file.path)
    if not parcels and not unmatched:
        raise ClassroomError(f"{submissions} holds no files.")
    if not parcels:
        name, reason = next(iter(unmatched.items()))
        raise ClassroomError(
            f"No file belongs to anyone on the class list. Take {name!r}: {reason}."
        )
    return dict(parcels), unmatched


def _files(submissions: Path) -> Iterator[File]:
    if submissions.is_dir():
        for path in sorted(submissions.rglob("*")):
            # A link could lead to the solutions, or to somebody else's work.
            if path.is_file() and not path.is_symlink():
                name = PurePosixPath(path.relative_to(submissions).as_posix())
                yield File(name, partial(open, path, "rb"))
        return
    try:
        archive = zipfile.ZipFile(submissions)
    except (OSError, zipfile.BadZipFile):
        raise ClassroomError(f"{submissions} is not a folder, nor a whole zip file.") from None
    for entry in archive.infolist():
        if not entry.is_dir():
            yield File(
                PurePosixPath(entry.filename.replace("\\", "/")), partial(archive.open, entry)
            )
