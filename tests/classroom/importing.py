"""What Canvas and Moodle do with an upload, after their published source code.

Canvas: `infer_comment_context_from_filename`, and `GradebookImporter`.
Moodle: `process_import_grades`, and `is_valid_filename_for_import`, in mod/assign/feedback.
"""

import csv
import re
import zipfile
from datetime import datetime, timedelta

from .making import read_csv

TIME = "%A, %d %B %Y, %I:%M %p"


def canvas_files(upload, download):
    """Each user's file, and the name that it gets: that of the attachment with its number."""
    attachments = {}
    for name in download:
        if found := re.search(r"_(\d+)_(\d+)_(.*)", name):
            attachments[found[1], found[2]] = found[3]
    with zipfile.ZipFile(upload) as archive:
        numbers = {n: re.search(r"_(\d+)_(\d+)_", n).groups() for n in archive.namelist()}
        return {ids[0]: (attachments[ids], archive.read(name)) for name, ids in numbers.items()}


def canvas_grades(before, upload):
    return before | {row["ID"]: list(row.values())[-1] for row in read_csv(upload) if row["ID"]}


class MoodleSite:
    """One assignment, out of 100. A day passes before each upload."""

    def __init__(self, participants):
        self.participants, self.now = participants, datetime.now()
        self.status, self.grades, self.comments, self.files, self.modified = {}, {}, {}, {}, {}

    def download(self, path):
        self.modified |= dict.fromkeys(self.comments, self.now)
        header = ["Identifier", "Full name", "ID number", "Status", "Grade", "Maximum Grade"]
        rows = [[*header, "Last modified (grade)", "Feedback comments"]]
        for who, person in self.participants.items():
            status, comment = self.status.get(who, "No submission"), self.comments.get(who, "")
            time = self.modified[who].strftime(TIME) if who in self.modified else "-"
            rows.append([f"Participant {who}", *person, status, "", "100,00", time, comment])
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)

    def upload_feedback(self, path):
        self.now += timedelta(days=1)
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                _, who, _, _, file = name.split("_", 4)
                self.files.setdefault(who, {})[file] = archive.read(name).decode()
                self.modified[who] = self.now

    def upload_worksheet(self, path):
        self.now += timedelta(days=1)
        for row in read_csv(path):
            who, time = row["Identifier"].removeprefix("Participant "), row["Last modified (grade)"]
            known = datetime.min if time == "-" else datetime.strptime(time, TIME)
            if who in self.modified and self.modified[who] > known + timedelta(seconds=60):
                continue
            if 0 <= (grade := float(row["Grade"].replace(",", "."))) <= 100:
                self.grades[who], self.modified[who] = grade, self.now
            if "Feedback comments" in row:
                self.comments[who] = row["Feedback comments"]
