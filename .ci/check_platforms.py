"""Check that the default install needs no compiler, on each system and Python that has Numba."""

import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
START = runpy.run_path(str(ROOT / "start.py"))
TARGETS = {  # start.py's name for a system, and uv's
    "win-amd64": "x86_64-pc-windows-msvc",
    "win-arm64": "aarch64-pc-windows-msvc",
    "darwin-x86_64": "x86_64-apple-darwin",
    "darwin-arm64": "aarch64-apple-darwin",
    "linux-x86_64": "x86_64-manylinux_2_28",
    "linux-aarch64": "aarch64-manylinux_2_28",
}


def resolve(source: str, target: str, minor: int) -> subprocess.CompletedProcess[str]:
    """With released wheels alone. A source of "-" stands for Numba, which needs NumPy."""
    command = [sys.executable, "-m", "uv", "pip", "compile", source, "--only-binary", ":all:"]
    command += ["--python-platform", target, "--python-version", f"3.{minor}"]
    command += ["--python", sys.executable, "--no-python-downloads"]
    command += ["--prerelease", "disallow"] if source == "-" else []
    return subprocess.run(command, input="numba", capture_output=True, text=True, cwd=ROOT)


def check(system: str, minor: int) -> str:
    name, target = f"{system}, Python 3.{minor}", TARGETS[system]
    is_accepted = minor in START["FEWER_VERSIONS"].get(system, START["VERSIONS"])
    if not is_accepted and "No solution" in resolve("-", target, minor).stderr:
        return f"{name}: Numba has no wheel"
    result = resolve("pyproject.toml", target, minor)
    assert result.returncode == 0, f"{name}: {result.stderr}"
    numba = re.search(r"(?m)^numba==([\d.]+)$", result.stdout)
    assert numba, f"{name} gets a pre-release of Numba"
    advice = "" if is_accepted else "; start.py could now accept this Python"
    return f"{name}: wheels for everything, with Numba {numba[1]}{advice}"


with ThreadPoolExecutor(8) as pool:  # each waits for the network
    jobs = [pool.submit(check, system, minor) for system in TARGETS for minor in START["VERSIONS"]]
    for job in jobs:
        print(job.result())
