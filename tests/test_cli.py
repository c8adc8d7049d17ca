import json
import re
import shlex
import sys

import pytest

from clusterlab import cli

from .browser.lab import course_server


@pytest.mark.parametrize("name", ["start", "teach", "release", "grade", "site", "edition"])
def test_the_examples_in_the_help_are_accepted(name, capsys, monkeypatch):
    with pytest.raises(SystemExit):
        cli.main([name, "--help"])
    examples = re.findall(rf"^  clusterlab ({name}.*)", capsys.readouterr().out, re.MULTILINE)
    calls = []

    def record(**options):
        calls.append(options)

    record.__name__ = name
    monkeypatch.setattr(cli, name, record)
    for example in examples:
        cli.main(shlex.split(example))
    assert len(calls) == len(examples) > 0


@pytest.mark.parametrize(
    ("platform", "python", "line"),
    [
        ("linux", "/my env/bin/python", "  '/my env/bin/python' -m pip install nbgrader\n"),
        ("win32", r"C:\env\python.exe", "  C:\\env\\python.exe -m pip install nbgrader\n"),
        ("win32", r"C:\my env\python.exe", '& "C:\\my env\\python.exe" -m pip install nbgrader\n'),
    ],
)
def test_a_missing_extra_comes_with_its_command(platform, python, line, monkeypatch, capsys):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(cli, "find_spec", lambda _: None)
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "executable", python)
        cli.main(["teach", "anywhere"])
    assert capsys.readouterr().err.endswith(line)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not read HOME")
def test_start_needs_no_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "missing"))
    with course_server(tmp_path) as lab:
        lab.api("POST", "kernels")
        assert lab.evaluate("__import__('os').path.expanduser('~')") == str(lab.folder / ".home")


def test_start_takes_an_odd_folder_and_ignores_the_users_own_python3_kernel(tmp_path):
    home = tmp_path / "[2027] Zoë's {a} 100% #1 = $HOME"
    theirs = home / "JUPYTER_DATA_DIR/kernels/python3"
    theirs.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Mine", "language": "python"}
    (theirs / "kernel.json").write_text(json.dumps(spec))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PREFER_ENV_PATH", "0")  # as in a conda base, or a shared install
        with course_server(home) as lab:
            assert lab.api("GET", "contents/lessons/00-start-here.ipynb")["type"] == "notebook"
            lab.api("POST", "kernels")
            assert lab.evaluate("__import__('sys').prefix") == sys.prefix
