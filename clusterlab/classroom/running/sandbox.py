"""Starts and stops the processes in which submissions run, inside bubblewrap."""

import multiprocessing
import os
import pickle
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from ...course.folder import EXERCISES
from ..source import ClassroomError
from .server import PACKAGE, cache_folders, kernels_in_use
from .session import serve

SCRATCH = "/scratch"  # the only folder in the sandbox that can be written to
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# The package is loaded by its path: the folder around it may hold the exercises.
BOOT = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("clusterlab", sys.argv.pop())
sys.modules["clusterlab"] = package = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)
from clusterlab.classroom.running.server import main
main(int(sys.argv[1]))
"""
ADVICE = """Submissions are other people's code, so nothing was run. You can:
  - install bubblewrap (Debian and Ubuntu: sudo apt install bubblewrap);
  - if it is installed, ask your administrator to let it use user namespaces;
  - on Windows use WSL 2, and on macOS a Linux virtual machine;
  - pass --no-sandbox, which lets submissions read and change your files, and use the network."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 20  # for each cell, and for each group of hidden cases
    megabytes: int = 1024
    sandboxed: bool = True
    private: tuple[Path, ...] = ()  # hidden, even inside a folder that Python needs


class ForkServer:
    """Each session is a fork of one server, which runs in bubblewrap if `limits.sandboxed`."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._launch()

    def start(self) -> Any:
        if not self._is_ready():  # the server exited after the last submission
            self.close()
            self._launch()
            if not self._is_ready():
                self._log.seek(0)
                raise OSError(f"Cannot run submissions:\n{self._log.read().decode()}")
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"."], [theirs.fileno()])
        return Connection(ours.detach())

    def stop(self) -> None:
        with suppress(OSError):
            self._control.send(b".")

    def close(self) -> None:
        self._control.close()
        with suppress(subprocess.TimeoutExpired):
            self._server.wait(2)
        self._server.kill()
        self._server.wait()
        self._log.close()

    def _is_ready(self) -> bool:
        try:
            return bool(self._control.recv(1))
        except ConnectionError:
            return False

    def _launch(self) -> None:
        limits, caches = self._limits, cache_folders()
        self._control, theirs = socket.socketpair()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        command = [sys.executable, "-P", "-c", BOOT, str(theirs.fileno()), f"{PACKAGE}/__init__.py"]
        folder = Path(SCRATCH if limits.sandboxed else tempfile.mkdtemp(), "work")
        environment = (_environment() if limits.sandboxed else os.environ) | ONE_THREAD
        environment["NUMBA_CACHE_DIR"] = f"{folder}/.cache/numba"
        environment |= {"MPLCONFIGDIR": f"{folder}/.cache/matplotlib", "MPLBACKEND": "agg"}
        prefix = _bubblewrap(limits.private, caches.values()) if limits.sandboxed else []
        with theirs:
            self._server = subprocess.Popen(
                prefix + command,
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                env=environment,
                start_new_session=True,
            )
        with suppress(ConnectionError):  # `start` then reports why the server ended
            settings = folder, limits.megabytes, kernels_in_use(), caches
            self._control.sendall(pickle.dumps(settings))


class Spawner:
    """Where there is no safe fork, as on Windows and macOS, each session is a new Python."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

    def start(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        details = theirs, self._limits.megabytes, tempfile.mkdtemp(dir=self._folder.name)
        self._process = context.Process(target=serve, args=details)
        self._process.start()
        theirs.close()
        return ours

    def stop(self) -> None:
        self._process.kill()
        self._process.join()

    def close(self) -> None:
        self._folder.cleanup()


Sandbox = ForkServer | Spawner


def open_sandbox(limits: Limits) -> Sandbox:
    """The sandbox preloads the modules that this process has used, so run the source first."""
    return ForkServer(limits) if sys.platform == "linux" or limits.sandboxed else Spawner(limits)


def probe() -> None:
    """Raise an error that gives advice, unless the sandbox works on this machine."""
    if not shutil.which("bwrap"):
        raise ClassroomError(f"The sandbox needs bubblewrap (bwrap), which is missing.\n{ADVICE}")
    command = [*_bubblewrap(private=(), caches=()), sys.executable, "-c", ""]
    if (trial := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise ClassroomError(f"The sandbox cannot start: {trial.stderr.strip()}\n{ADVICE}")


def _bubblewrap(private: Iterable[Path], caches: Iterable[Path]) -> list[str]:
    """The command that shows Python, its libraries and the caches, read-only, and nothing else."""
    needed = *_python(), *_libraries(), PACKAGE, *caches
    visible = {Path(os.path.abspath(path)) for path in needed if os.path.exists(path)}
    solutions = (folder / "clusterlab" / "exercises" for folder in _libraries())
    hidden = _places_inside(visible, [*private, Path.home(), EXERCISES, *solutions]) - visible
    usage = subprocess.run(["bwrap", "--help"], capture_output=True, text=True).stdout
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
    command += ["--new-session", "--as-pid-1", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    command += ["--size", str(256 * 2**20)] if "--size" in usage else []  # new in version 0.7
    command += ["--tmpfs", SCRATCH, "--chdir", SCRATCH]
    emptied = set(filter(Path.is_dir, hidden))
    for path in sorted(visible | hidden, key=lambda path: len(path.parts)):  # parents first
        source = str(path) if path in visible else os.devnull
        command += ["--tmpfs", str(path)] if path in emptied else ["--ro-bind", source, str(path)]
    for folder in ("/", "/dev", "/proc", *emptied):
        command += ["--remount-ro", str(folder)]
    return [*command, "--"]


def _environment() -> dict[str, str]:
    """The sandbox gets none of the instructor's variables, which may hold passwords."""
    python = {"PYTHONPATH": os.pathsep.join(map(str, _libraries())), "PYTHONUTF8": "1"}
    return python | {"HOME": SCRATCH, "TMPDIR": SCRATCH, "PATH": "/usr/bin:/bin"}


def _python() -> list[Path]:
    """The system's programs, and this Python."""
    parts = "bin", "lib", "lib64", "pyvenv.cfg"
    paths = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in parts]
    paths += map(Path, SYSTEM)
    link = Path(sys.executable)
    while link.is_symlink():  # a virtual environment's Python may be several links away
        link = link.parent / link.readlink()
        if not any(map(link.is_relative_to, paths)):
            paths.append(link)
    return paths


def _libraries() -> list[Path]:
    return [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]


def _places_inside(folders: set[Path], paths: Iterable[Path]) -> set[Path]:
    """Each place inside the folders at which one of these paths would appear."""
    real = [path.resolve() for path in paths if path.exists()]
    return {
        folder / path.relative_to(folder.resolve())
        for folder in folders
        for path in real
        if path.is_relative_to(folder.resolve())
    }
