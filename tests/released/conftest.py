import zipfile
from pathlib import Path

import pytest


def unpacked(name, folder):
    with zipfile.ZipFile(Path(__file__).with_name(name)) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def instructor_then(tmp_path_factory):
    """An instructor's folder as version 0.1.0 left it. Tests that change it take a copy."""
    return unpacked("instructor.zip", tmp_path_factory.mktemp("instructor"))


@pytest.fixture
def student_then(tmp_path):
    return unpacked("student.zip", tmp_path)
