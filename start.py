"""Install what is missing, and open the course in JupyterLab. On Windows, `python3` is `py`.

python3 start.py                     open the course
python3 start.py FOLDER --port 8890  arguments go to `clusterlab start`
python3 start.py test                run the tests; further arguments go to pytest

This file uses only the standard library, and runs on Python 3.6 and newer.
"""

import hashlib
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

WINDOWS = sys.platform == "win32"
SYSTEM = sysconfig.get_platform() if WINDOWS else f"{sys.platform}-{platform.machine()}"
# The minor versions of Python 3 for which every library has a wheel. "win32" is 32-bit Windows.
VERSIONS = range(11, 16)
FEWER_VERSIONS = {"darwin-x86_64": range(11, 14), "win-arm64": range(12, 15), "win32": range(0)}
SUITABLE = FEWER_VERSIONS.get(SYSTEM, VERSIONS)

HERE = Path(__file__).resolve().parent
ENV = HERE / ".venv"
PYTHON = ENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
RECORD = ENV / "installed.json"  # written when an installation is complete
LIBRARIES = "Lib/site-packages" if WINDOWS else "lib/python*/site-packages"

GET_PYTHON = "Install Python 3.13 (64-bit) from python.org, and run start.py with it."
CHECK_NETWORK = "Installing needs the internet. If that is the cause, connect and try again."


def main() -> None:
    testing = sys.argv[1:2] == ["test"]
    source = find_source()
    if testing and source != HERE:
        sys.exit("This edition of the course has no tests. To open it, leave out the word test.")
    set_variables(source)
    prepare(source, "[test]" if testing else "")
    if testing:
        os.chdir(HERE)
        os.environ["PYTHONIOENCODING"] = "utf-8"  # pytest sends paths to its workers in UTF-8
        hand_over("pytest", *sys.argv[2:])
    hand_over("clusterlab", "start", *sys.argv[1:])


def find_source() -> Path:
    """What to install: this folder if it is a clone, or else the newest wheel of an edition."""
    if (HERE / "clusterlab/cli.py").exists():
        return HERE
    wheels = list(HERE.glob("clusterlab-*-py3-none-any.whl"))
    if not wheels:
        sys.exit("The course is not beside start.py. Unpack the whole zip file first.")
    return max(wheels, key=lambda wheel: [int(n) for n in re.findall(r"\d+", wheel.name)])


def set_variables(source: Path) -> None:
    # uv compiles no bytecode, so Python must save what it compiles.
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONHOME", "PYTHONPATH"):
        os.environ.pop(name, None)
    if source == HERE:  # in a folder that iCloud syncs, Python skips .venv's .pth files
        os.environ["PYTHONPATH"] = str(HERE)
    if WINDOWS:  # OneDrive fails on hard links
        os.environ.setdefault("UV_LINK_MODE", "copy")
    if not is_writable(Path(os.path.expanduser("~"))) and is_writable(HERE):
        (HERE / "home").mkdir(exist_ok=True)
        for name in ("USERPROFILE", "APPDATA", "LOCALAPPDATA") if WINDOWS else ("HOME",):
            os.environ[name] = str(HERE / "home")


def prepare(source: Path, extra: str) -> None:
    """Make, repair or update the environment. If it is complete, this needs no network."""
    record = read_record()
    if record.get("source") == checksum(source) and extra in ("", record["extra"]):
        return
    if RECORD.exists() and is_writable(ENV):  # if this is interrupted, the next start must go on
        RECORD.write_text(json.dumps({**record, "source": ""}), encoding="ascii")
    try:
        install(source, extra, is_update=bool(record))
    except SystemExit as failure:
        is_whole = record or was_made_by_pip()
        if not (is_whole and can_import("pytest" if extra else "jupyterlab")):
            raise
        print(f"{failure}\nFor now, the earlier installation is used.", flush=True)


def install(source: Path, extra: str, is_update: bool) -> None:
    if not is_writable(HERE):
        sys.exit(f"Cannot write in {HERE}. Copy that folder to a place of your own.")
    print("Updating the course." if is_update else "Installing the course.", flush=True)
    uv = find_uv()
    if not is_update and not has_suitable_python():
        create_environment(uv)
    options = ["--python", PYTHON, "--only-binary", ":all:"]
    options += ["--reinstall-package", "clusterlab"] if is_update else ["--reinstall"]
    options += ["--editable", f".{extra}"] if source == HERE else [source.name]
    if not succeeds(uv, "pip", "install", *options, "pip"):  # pip is for the student's own use
        sys.exit(f"The installation failed; the cause is above. {CHECK_NETWORK}")
    for link in ENV.glob(f"{LIBRARIES}/*clusterlab.pth"):  # Python 3.11 misreads an accent in it
        link.write_text(os.path.relpath(HERE, link.parent), encoding="ascii")
    write_record(source, extra)


def find_uv() -> str:
    """The user's own uv, or a copy in this folder."""
    path = os.pathsep.join([str(HERE / ".uv/bin"), *os.get_exec_path()])
    if not shutil.which("uv", path=path):
        print("Getting uv, which installs the rest.", flush=True)
        options = ["--quiet", "--disable-pip-version-check", "--no-cache-dir", "--no-user"]
        options += ["--only-binary", ":all:", "--upgrade", "--target", ".uv"]
        pip = [sys.executable, "-m", "pip"]
        if not succeeds(*pip, "install", *options, "uv"):
            if not succeeds(*pip, "--version", quiet=True):
                sys.exit("Install pip first. On Debian and Ubuntu: sudo apt install python3-pip")
            sys.exit(GET_PYTHON if sys.version_info < (3, 8) else f"Cannot get uv. {CHECK_NETWORK}")
    return str(shutil.which("uv", path=path))


def create_environment(uv: str) -> None:
    """With this Python if it is suitable. If not, uv finds or downloads another."""
    request = sys.executable
    if sys.version_info.minor not in SUITABLE:
        print(f"The course needs a Python other than {platform.python_version()} on {SYSTEM}.")
        print("Looking for one. If it has to be downloaded, that can take minutes.", flush=True)
        any_of = f">=3.{SUITABLE.start},<3.{SUITABLE.stop}"
        request = any_of if SUITABLE else "cpython-3.13-windows-x86_64-none"
    shutil.rmtree(ENV, ignore_errors=True)
    if not succeeds(uv, "venv", "--quiet", "--no-project", "--python", request, ENV):
        sys.exit(f"Cannot make an environment; the cause is above. {GET_PYTHON}")


def has_suitable_python() -> bool:
    check = f"import sys; sys.exit(sys.version_info.minor not in {SUITABLE})"
    return succeeds(PYTHON, "-c", check, quiet=True)


def checksum(source: Path) -> str:
    """Of all that an installation copies or remembers. A clone's code is run where it is."""
    copied = [HERE / "pyproject.toml", *sorted(HERE.glob("clusterlab/widgets/static/extension/*"))]
    contents = [file.read_bytes() for file in (copied if source == HERE else [source])]
    return hashlib.sha256(b"".join([bytes(source), *contents])).hexdigest()


def write_record(source: Path, extra: str) -> None:
    folders = [os.path.relpath(path.parent, ENV) for path in ENV.glob(f"{LIBRARIES}/*/__init__.py")]
    record = {"source": checksum(source), "extra": extra, "packages": folders}
    RECORD.write_text(json.dumps(record), encoding="ascii")


def read_record() -> dict:
    """What was installed. Empty if that did not finish, or if a part of it is gone."""
    try:
        record = json.loads(RECORD.read_bytes())
        is_whole = all((ENV / package / "__init__.py").exists() for package in record["packages"])
    except (OSError, ValueError, KeyError):
        return {}
    return record if is_whole and can_import("pip") else {}


def was_made_by_pip() -> bool:
    return not RECORD.exists() and succeeds(PYTHON, "-m", "pip", "check", quiet=True)


def can_import(module: str) -> bool:
    return succeeds(PYTHON, "-c", f"import {module}", quiet=True)


def is_writable(folder: Path) -> bool:
    """On Windows, os.access says yes for every folder."""
    try:
        (folder / f".probe-{os.getpid()}").mkdir()
        (folder / f".probe-{os.getpid()}").rmdir()
    except OSError:
        return False
    return True


def succeeds(*command: object, quiet: bool = False) -> bool:
    output = subprocess.DEVNULL if quiet else None
    try:
        return subprocess.call(list(map(str, command)), cwd=HERE, stdout=output, stderr=output) == 0
    except OSError:
        return False


def hand_over(*module_and_arguments: str) -> None:
    """Run a module in the environment, and end when it ends. Ctrl+C is left to it."""
    command = [str(PYTHON), "-P", "-m", *module_and_arguments]
    if not WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run start.py again to go on.")
    except SystemExit as end:
        # After a double click, the window would close before the message could be read.
        if not (end.code and WINDOWS and not sys.argv[1:] and sys.stdin.isatty()):
            raise
        input(f"{end.code if isinstance(end.code, str) else ''}\nPress Enter to close.")
        sys.exit(1)
