import pandas as pd
import pytest

from clusterlab.classroom import inbox
from clusterlab.classroom.platforms import read_roster
from clusterlab.classroom.roster import Total
from clusterlab.classroom.source import Assignment, ClassroomError
from clusterlab.course.folder import EXERCISES

from .making import write_zip

CLASS = [("007", "Zoë King"), ("NA", "Al Null")]


def roster(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "class.csv", **options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,name\n007,Zoë King\nNA,Al Null", "utf-8-sig"),
        ("Name;Student ID\r\nZoë King; 007\r\n;\r\nAl Null;NA\r\n", "cp1252"),
        ("First name\tSurname\tStudent no.\nZoë\tKing\t007\nAl\tNull\tNA\n", "utf-16"),
        ("Data mining,\n\nid,name\n007,Zoë King\nNA,Al Null\n007,Zoë King\n,Guest", "utf-8"),
    ],
)
def test_a_class_list_as_spreadsheets_save_it(tmp_path, text, encoding):
    assert [(s.id, s.name) for s in roster(tmp_path, text, encoding).students] == CLASS


def test_a_workbook_a_single_column_and_a_named_one(tmp_path):
    pd.DataFrame(CLASS, columns=["id", "name"]).to_excel(tmp_path / "class.xlsx", index=False)
    assert [(s.id, s.name) for s in read_roster(tmp_path / "class.xlsx").students] == CLASS
    assert roster(tmp_path, "Student id\n007\n").find("007")
    assert roster(tmp_path, "id,Matrikel\n1,007\n", id_column="matrikel").find("007")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "--id-column"),
        ("Matrikel,Name\n1,A", "--id-column"),
        ("id,name\n", "no students"),
        ("id,name\n1,A\n1,B", "Lines 2 and 3"),
        ("id,name\n1.23457E+11,A", "rounded the id on line 2"),
    ],
)
def test_a_doubtful_class_list_is_refused(tmp_path, text, told):
    with pytest.raises(ClassroomError, match=told):
        roster(tmp_path, text)


def test_folders_are_matched_exactly_and_links_are_not_followed(tmp_path):
    names = ["007/a.ipynb", "007/.ipynb_checkpoints/a.ipynb", "08/a.ipynb", "loose.ipynb"]
    for name in names:
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(name)
    (tmp_path / "in/007/link.ipynb").symlink_to(tmp_path / "in/loose.ipynb")
    files, unmatched = inbox.sort(tmp_path / "in", roster(tmp_path, "id\n007\n7\n8"))
    assert {who: inbox.read_notebook(own, None) for who, own in files.items()} == {
        "007": b"007/a.ipynb"
    }
    assert list(unmatched) == names[2:] and "leading zeros" in unmatched["08/a.ipynb"]


def test_a_platforms_zip_with_a_plain_list_says_what_to_download(tmp_path):
    archive = write_zip(tmp_path / "all.zip", {"Al_7_assignsubmission_file/a.ipynb": ""})
    with pytest.raises(ClassroomError, match="grading worksheet"):
        inbox.sort(archive, roster(tmp_path, "id\n7"))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("ID,Vollständiger Name,Bewertung,Geändert\nTeilnehmer/in7,Al,,-", "English"),
        ('Identifiant,Nom complet,Note,Modifié\nParticipant7,Al,,"lundi 4 mai, 09:30"', "English"),
        ("识别码,全名,成绩,最后修改\n参与者7,Al,,-", "English"),
        ("Identifier,Full name,Email address,Group,Grade\nParticipant 7,Al,a@b,Al,", "in groups"),
    ],
)
def test_a_worksheet_that_cannot_be_used_is_refused_with_the_cause(tmp_path, text, told):
    archive = write_zip(tmp_path / "all.zip", {"Al_7_assignsubmission_file/a.ipynb": ""})
    with pytest.raises(ClassroomError, match=told):
        inbox.sort(archive, roster(tmp_path, text))


@pytest.mark.parametrize(
    ("folder", "name"),
    [("ONeil Zoe", "Zoë O'Neil"), ("Participant", "Al Null"), ("τÄïΣ╝ƒ", "王伟"), ("Li", "Li Na")],
)
def test_moodle_may_write_a_name_in_another_way_in_the_zip(tmp_path, folder, name):
    archive = write_zip(tmp_path / "all.zip", {f"{folder}_7_assignsubmission_file/a.ipynb": ""})
    worksheet = roster(tmp_path, f"Identifier,Full name,Username,Grade\nParticipant 7,{name},u,")
    assert list(inbox.sort(archive, worksheet)[0]) == ["u"]


@pytest.mark.parametrize(
    ("columns", "cells", "chosen", "filled"),
    [
        ("Midterm (1)", "", None, "Assignment 2: k-means and k-medoids"),
        ("HW2: k-means (1)", "", None, "HW2: k-means (1)"),
        ("k-means quiz (1)", "5", None, "Assignment 2: k-means and k-medoids"),
        ("A (1),2-k-means (2)", ",5", None, "2-k-means (2)"),
        ("A (1),B (2)", "1,5", "b", "B (2)"),
    ],
)
def test_canvas_never_loses_another_assignments_marks(tmp_path, columns, cells, chosen, filled):
    canvas = roster(tmp_path, f"Student,ID,SIS Login ID,Section,{columns}\nAl,1,al,X,{cells}")
    table = canvas.upload(Assignment.read(EXERCISES / "2-k-means"), {2: Total(9.5, False)}, chosen)
    assert [row[4:] for row in table] == [[filled], ["9.5"]]


@pytest.mark.parametrize("section", ["=Sec A", "'=Sec A"])
def test_an_upload_has_one_apostrophe_before_a_formula(tmp_path, section):
    canvas = roster(tmp_path, f"Student,ID,SIS Login ID,Section,A (1)\nAl,1,al,{section},")
    table = canvas.upload(Assignment.read(EXERCISES / "2-k-means"), {2: Total(9.5, False)}, "a")
    assert table[1][3] == "'=Sec A"
