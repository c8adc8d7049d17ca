"""The instructor's folder: the assignments, the secret, and the results so far."""

import hmac
import json
import secrets
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..core.words import listed
from ..course.folder import EXERCISES, deliver, write_atomically
from .source import Assignment, ClassroomError

FORMAT = 1  # of everything in the folder; the gradebook also carries nbgrader's own version
SETTINGS = "course.json"
CONFIG_FILES = {
    "nbgrader_config.py": """\
c = get_config()  # noqa: F821
c.CourseDirectory.source_directory = "exercises"
c.CourseDirectory.autograded_directory = "marking"
""",
    ".gitignore": f"{SETTINGS}\ngradebook.db\nmarking/\nresults/\n",
}


class Course:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / SETTINGS).is_file():
            raise ClassroomError(
                f"{folder} is not an instructor's folder. Change to yours, or make one with: "
                "clusterlab teach FOLDER"
            )
        self._secret = str(load(folder / SETTINGS).get("secret", ""))
        if not self._secret:
            raise ClassroomError(f"{folder / SETTINGS} has no secret. Restore it from a backup.")

    @classmethod
    def set_up(cls, folder: Path) -> "Course":
        """Create the folder. If it exists, update only the assignments that were never edited."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / SETTINGS).exists():
            save(folder / SETTINGS, {"secret": secrets.token_hex(32)})
            (folder / SETTINGS).chmod(0o600)
        course = cls(folder)
        released = {path.name for path in (folder / "results").glob("*")}
        deliver(folder / "exercises", EXERCISES, frozen=released)
        for name, text in CONFIG_FILES.items():
            if not (folder / name).exists():
                (folder / name).write_text(text, encoding="utf-8")
        return course

    @property
    def names(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder.glob("exercises/[!.]*/*.ipynb")})

    def assignment(self, name: str) -> Assignment:
        name = Path(name).name  # also accept a path, such as exercises/2-k-means/
        if name not in self.names:
            raise ClassroomError(f"No assignment {name!r}. There are {listed(self.names, 20)}.")
        key = hmac.digest(self._secret.encode(), name.encode(), "sha256").hex()[:16]
        return Assignment.read(self.folder / "exercises" / name, key)

    def results(self, assignment: Assignment) -> Path:
        """Once this folder exists, `teach` leaves the assignment as it is."""
        folder = self.folder / "results" / assignment.name
        folder.mkdir(parents=True, exist_ok=True)
        return folder


class Record(defaultdict[str, Any]):
    """A JSON file in the folder, as a dictionary of dictionaries. A missing one is empty."""

    def __init__(self, path: Path) -> None:
        super().__init__(dict, load(path) if path.exists() else {})
        self.path = path

    def save(self) -> None:
        save(self.path, self)


def file_name(student: str) -> str:
    """An id as a name that is safe in a path and in a web page.

    >>> file_name("007"), file_name("a.b@uni.example"), file_name("../CS/12")
    ('007', 'a.b@uni.example', '%2E.%2FCS%2F12')
    """
    name = quote(student, safe="@")
    return "%2E" + name[1:] if name.startswith(".") else name


def save(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, **content}, indent=1).encode())


def load(path: Path) -> dict[str, Any]:
    try:
        content = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise ClassroomError(f"{path} is damaged. Fix it, or restore it from a backup.") from None
    if (found := content.pop("format", None)) != FORMAT:
        raise ClassroomError(
            f"{path} is in format {found}, and this clusterlab reads format {FORMAT}. "
            "Use the version that wrote it."
        )
    return content
