"""Numba's cache is used, and never holds outdated code."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import clusterlab as cl
from clusterlab.core import compiling, threads
from clusterlab.core.numeric import first_lowest, kernel

PACKAGE = Path(cl.__file__).parent
KERNEL = "from {}core.compiling import kernel\n{}\n@kernel\ndef {}(x):\n    return {}\n"
CALL = "from clusterlab.outer import f; print(f(1), len(f.compiled.stats.cache_hits))"


def test_an_edit_to_any_imported_file_is_noticed(tmp_path):
    package = tmp_path / "clusterlab"
    (package / "core").mkdir(parents=True)
    for name in "__init__.py", "core/__init__.py", "unrelated.py":
        (package / name).touch()
    for module in compiling, threads:
        shutil.copy(module.__file__, package / "core")
    (package / "constants.py").write_text("STEP = 10")
    helper = KERNEL.format("..", "from .. import constants", "g", "x + constants.STEP")
    (package / "core/helper.py").write_text(helper)
    outer = KERNEL.format(".", "from .core.helper import (\n    g,\n)", "f", "g(x)")
    (package / "outer.py").write_text(outer)

    def result_and_hits():
        output = subprocess.check_output([sys.executable, "-B", "-c", CALL], cwd=tmp_path)
        return list(map(int, output.split()))

    assert result_and_hits() == [11, 0]
    (package / "unrelated.py").write_text("STEP = 0")
    assert result_and_hits() == [11, 1]
    (package / "core/helper.py").write_text(helper.replace("x +", "x -"))
    assert result_and_hits() == [-9, 0]
    (package / "constants.py").write_text("STEP = 20")
    assert result_and_hits() == [-19, 0]


def test_with_nowhere_to_keep_a_cache_the_methods_still_run(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "clusterlab", ignore=shutil.ignore_patterns("__pycache__"))
    for package in tmp_path.rglob("__init__.py"):
        package.with_name("__pycache__").touch()  # a file in its place stops even root
    (blocked := tmp_path / "home").touch()
    places = "HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"
    env = os.environ | dict.fromkeys(places, str(blocked / "cache"))
    code = "import clusterlab as cl; print(cl.KMeans(2, init=[5, 6]).fit([1, 2, 5, 6, 7]).inertia_)"
    assert (
        float(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env)) == 2.5
    )


def test_what_computes_is_imported_in_the_way_that_the_fingerprint_follows():
    folders = "core", "measures", "search", "methods", "views"
    for file in (file for folder in folders for file in (PACKAGE / folder).rglob("*.py")):
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "clusterlab" not in ast.unparse(node), file


def test_a_users_kernel_can_call_ours_and_is_not_cached():
    @kernel
    def first_highest(values):
        return first_lowest(-values)

    assert first_highest(np.array([0.0, 5, 5])) == 1
    assert first_highest.compiled.stats.cache_path is None
