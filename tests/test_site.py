import re

import nbformat
import pytest
from bs4 import BeautifulSoup

from clusterlab.cli import main
from clusterlab.course.contents import choose
from clusterlab.course.folder import NOTEBOOKS
from clusterlab.site.pages import prose

from .helpers import write_notebook


@pytest.fixture
def course(tmp_path):
    write_notebook(tmp_path / "course/lessons/01.ipynb", "# One", "print(1)")
    return tmp_path / "course"


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["site", *map(str, arguments)])
    assert stop.value.code == 1
    return capsys.readouterr().err


def test_a_rebuild_renews_its_own_pages_and_a_failure_changes_nothing(course, tmp_path, capsys):
    site, lesson = tmp_path / "site", course / "lessons/01.ipynb"
    site.mkdir()
    (site / "CNAME").write_text("mine")
    main(["site", str(site), "--course", str(course)])
    write_notebook(lesson, "# A <b> & c", "print('<i>', open('left', 'w').write('four'))")
    main(["site", str(site), "--course", str(course)])
    built = (site / "lessons/01.html").read_text(encoding="utf-8")
    page = BeautifulSoup(built, "html.parser")
    assert page.select_one(".output").text.strip() == "<i> 4"
    assert page.select_one("nav a").text == "A <b> & c"
    assert (site / "CNAME").read_text() == "mine" and not list(tmp_path.rglob("left"))

    write_notebook(lesson, "# One", "x = 0", "1 / x")
    assert refusal(capsys, site, "--course", course) == (
        "lessons/01.ipynb fails in cell 3, which begins `1 / x`.\n"
        "ZeroDivisionError: division by zero\n"
    )
    assert (site / "lessons/01.html").read_text(encoding="utf-8") == built

    (site / "lessons/01.html").write_text("edited")
    assert "holds lessons/01.html" in refusal(capsys, site, "--course", course)
    assert (site / "lessons/01.html").read_text() == "edited"


def test_bad_requests_are_explained_before_any_work(course, tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert "holds index.html" in refusal(capsys, tmp_path, "--course", course)
    assert "is not a folder" in refusal(capsys, tmp_path / "index.html/a", "--course", course)
    assert "has no lecture.ipynb" in refusal(capsys, tmp_path / "a", "--course", tmp_path)
    assert "'zebra'" in refusal(capsys, tmp_path / "a", "--course", course, "--only", "zebra")
    (course / "lessons/02.ipynb").write_text("{")
    assert "lessons/02.ipynb is not a" in refusal(capsys, tmp_path / "a", "--course", course)
    assert (tmp_path / "index.html").read_text() == "mine" and not (tmp_path / "a").exists()


def test_only_the_lecture_lessons_and_self_study_are_chosen(course):
    for name in ("exercises/key", "solutions", "lecture", "self-study/a", "lessons/.draft"):
        write_notebook(course / f"{name}.ipynb", "# Title")
    assert choose(course, []) == ["lecture.ipynb", "lessons/01.ipynb", "self-study/a.ipynb"]


def test_a_formula_that_would_show_as_source_is_refused():
    with pytest.raises(ValueError, match=r"\\nonsense is not known"):
        prose(r"So $\nonsense x$.")


@pytest.mark.parametrize("name", choose(NOTEBOOKS, []))
def test_every_formula_of_the_course_converts(name):
    cells = nbformat.read(NOTEBOOKS / name, 4).cells
    html = "".join(prose(cell.source) for cell in cells if cell.cell_type == "markdown")
    page = BeautifulSoup(html, "html.parser")
    for code in page.select("code, pre"):
        code.clear()
    assert re.findall(r".{,20}(?:\\[a-zA-Z]+|\$\S[^$\n]*\$).{,20}", page.text) == []
    assert [formula.text for formula in page.select("math") if "&" in formula.text] == []
