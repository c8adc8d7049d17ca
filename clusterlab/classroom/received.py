"""Who handed in which file, over all the runs. A later zip adds to that, and removes nothing."""

import html
import re
import zipfile
from pathlib import Path, PurePosixPath

from .batch import Results
from .course import load, save
from .grader import Result
from .platforms.roster import Roster, Sender
from .source import Assignment


class Received:
    def __init__(self, path: Path, roster: Roster) -> None:
        self._path, self._roster = path, roster
        stored = load(path) if path.exists() else {}
        self.files: dict[str, str] = stored.get("files", {})  # by student
        self._unmatched: dict[str, list[str]] = stored.get("unmatched", {})  # by zip or folder

    def sender(self, who: str) -> Sender | None:
        sender = self._roster.sender(PurePosixPath(self.files.get(who, "")))
        return sender if sender and sender.student.id == who else None

    def unmatched(self) -> dict[str, str]:
        """The files that are still nobody's, with the reason."""
        return {
            name: f"{self._roster.why_unmatched(path)} (in {source})"
            for source, names in self._unmatched.items()
            for name in names
            if not self._roster.sender(path := PurePosixPath(name))
        }

    def recover(self, feedback: Path, assignment: Assignment, stored: Results) -> None:
        """Version 0.1.0 kept the senders, and why some had no mark, only in feedback.zip."""
        if not zipfile.is_zipfile(feedback):
            return
        with zipfile.ZipFile(feedback) as archive:
            pages = {n: archive.read(n) for n in archive.namelist() if n.endswith("_feedback.html")}
        for name, content in pages.items():
            sender, page = self._roster.sender(PurePosixPath(name)), html.unescape(content.decode())
            if not sender or sender.student.id in self.files or assignment.title not in page:
                continue
            who, unmarked = sender.student.id, re.search(r"for this work: (.*)\. Please tell", page)
            if unmarked and not stored.get(who).result:
                stored.put(who, "", Result(reason=unmarked[1]))
            is_notebook = not (unmarked and unmarked[1].startswith("no notebook"))
            self.files[who] = name.removesuffix("html") + ("ipynb" if is_notebook else "other")

    def save(self, submissions: Path, unmatched: list[str]) -> None:
        self._unmatched[submissions.name] = unmatched
        save(self._path, {"files": self.files, "unmatched": self._unmatched})
