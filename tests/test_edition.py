import io
import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from clusterlab.cli import main
from clusterlab.course.folder import EXERCISES, NOTEBOOKS, deliver, outdated_notice
from clusterlab.course.links import remove_dead_links

from .helpers import write_notebook

LEFT_OUT = " *(not in this edition)*"


def edition(out, *arguments):
    """Every file in the edition's wheel."""
    main(["edition", "--out", str(out), *map(str, arguments)])
    with zipfile.ZipFile(out) as archive:
        handout, wheel, script = sorted(archive.namelist())
        assert (handout, script) == ("README.html", "start.py")
        with zipfile.ZipFile(io.BytesIO(archive.read(wheel))) as package:
            return {name: package.read(name) for name in package.namelist()}


def course_in(files):
    prefix = "clusterlab/notebooks/"
    return {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    out = tmp_path_factory.mktemp("edition") / "short.zip"
    return edition(out, "--lessons", "0,3", "08", "--lessons", "partitioning", "lecture")


def test_it_has_the_chosen_notebooks_and_no_link_dangles(short):
    course = course_in(short)
    assert set(course) == {
        "README.html",
        "lecture.ipynb",
        "lessons/00-start-here.ipynb",
        "lessons/03-k-means.ipynb",
        "lessons/08-agglomerative.ipynb",
        "self-study/partitioning.ipynb",
    }
    targets = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), link))
        for name, content in course.items()
        for link in re.findall(r"[\w./-]+\.ipynb", content.decode())
    }
    assert targets == set(course) - {"README.html"}
    assert b"(08-agglomerative.ipynb)" in course["lessons/03-k-means.ipynb"].split(b"**Next:**")[1]
    assert b"last lesson in this edition" in course["lessons/08-agglomerative.ipynb"]


def test_the_whole_course_is_unchanged_and_no_solution_comes_with_it(tmp_path):
    files = edition(tmp_path / "all.zip")
    for path in NOTEBOOKS.glob("**/[!.]*.ipynb"):
        name = path.relative_to(NOTEBOOKS).as_posix()
        if "/." not in f"/{name}":
            assert json.loads(course_in(files)[name]) == json.loads(path.read_bytes())
    everything = b"\n".join(files.values()).decode(errors="replace")
    sources = [nbformat.read(path, 4) for path in EXERCISES.glob("*/*.ipynb")]
    text = "\n".join(cell.source for source in sources for cell in source.cells)
    hidden = re.findall(r"(?s)BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)[^\n]*\n(.*?)END ", text)
    longest_lines = {max(part.splitlines(), key=len).strip() for part in hidden}
    assert len(longest_lines) > 50
    assert [line for line in longest_lines if len(line) > 50 and line in everything] == []
    assert not [name for name in files if "exercises" in name or "__pycache__" in name]


def test_edits_and_named_files_go_in_and_private_files_do_not(tmp_path, capsys):
    course = tmp_path / "mi curso é"
    public = "data/año 1.csv", "data/b.csv", "lessons/a map.png", "lessons/tools.py"
    private = "results/course.json", "results/r.json", "lessons/.env", "../outside.csv"
    for name in (*public, *private, "lessons/unnamed.csv", "data/grades.csv"):
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text("content")
    (course / "lessons/key.py").write_text("### BEGIN SOLUTION")
    code = """import tools, os
import key
cl.load('../data/año 1.csv'), Path("../data") / "b.csv"
"../results/r.json", "../results/course.json", ".env", "../../outside.csv"
"""
    write_notebook(course / "lessons/01 é.ipynb", "# <b>Mine</b>\n![map](a%20map.png)", code)
    write_notebook(course / "lessons/02-pasted.ipynb", "# Two", "### BEGIN SOLUTION\n1")
    shutil.copy(EXERCISES / "2-k-means/2-k-means.ipynb", course / "lessons")

    files = course_in(edition(tmp_path / "e.zip", "--course", course))
    assert set(files) == {"README.html", "lessons/01 é.ipynb", *public}
    assert b"<li>&lt;b&gt;Mine&lt;/b&gt;</li>" in files["README.html"]
    assert capsys.readouterr().out.count("Left out") == 7


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[a](02.ipynb#Part)", "a" + LEFT_OUT),
        ('[a](<0 2.ipynb> "title")', "a" + LEFT_OUT),
        ("![a](gone.png)", "a" + LEFT_OUT),
        ("[$k$ and `k`](02.ipynb)", "$k$ and `k`" + LEFT_OUT),
        ('<a class="x" href="../lecture.ipynb">a</a>', "a" + LEFT_OUT),
        ("[a][two]\n\n[two]: 02.ipynb", f"a{LEFT_OUT}\n\n[two]: 02.ipynb"),
        ("**Next:** [Two](02.ipynb), on k.", "**Next:** [Three](03%20b.ipynb)"),
        ("[a](03%20b.ipynb#Part) [b](../lessons/01.ipynb) [c](#Top) [d](../lessons)", None),
        ("[a](https://example.org/x.ipynb) ![b](attachment:b.png) x[0][1]", None),
        ("`f[0](x)` $[a](b)$\n```\nf[0](x)\n```", None),
    ],
)
def test_only_a_link_to_a_missing_file_is_changed(before, after):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(before)])
    titles = {"lessons/01.ipynb": "One", "lessons/03 b.ipynb": "Three"}
    remove_dead_links(notebook, "lessons/01.ipynb", titles, titles)
    assert notebook.cells[0].source == (after or before)


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("e.zip", ["--lessons", "33"], "No notebook's name holds '33'"),
        ("e.zip", ["--course", "nowhere"], "nothing in lessons"),
        ("e.tar", [], "such as e.zip"),
        ("submissions.zip", [], "is not an edition"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(name, arguments, cause, tmp_path, capsys):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("007/work.ipynb", "work")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SystemExit):
        main(["edition", "--out", str(tmp_path / name), *arguments])
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_instructor_who_tries_an_edition_in_their_own_folder_keeps_their_edits(tmp_path):
    stock, theirs, edited = tmp_path / "stock", tmp_path / "theirs", tmp_path / "edition"
    write_notebook(stock / "1.ipynb", "Ours")
    deliver(theirs, stock)
    write_notebook(theirs / "1.ipynb", "Theirs")
    shutil.copytree(theirs, edited)
    assert deliver(theirs, edited) == [] and outdated_notice(theirs, edited) == ""
    assert deliver(theirs, stock) == [] and b"Theirs" in (theirs / "1.ipynb").read_bytes()


def test_an_edition_keeps_out_of_the_whole_courses_folder(short, tmp_path):
    for name, content in short.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)

    def start(home):
        code = (
            "from clusterlab.course.folder import *; deliver(f := default_folder()); print(f.name)"
        )
        env = os.environ | {"HOME": str(home), "USERPROFILE": str(home)}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env).strip()

    assert start(tmp_path / "student") == start(tmp_path / "student") == b"clusterlab-course"
    deliver(tmp_path / "instructor/clusterlab-course")
    assert start(tmp_path / "instructor") == b"clusterlab-edition"
