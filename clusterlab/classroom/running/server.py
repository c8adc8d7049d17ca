"""Imports the libraries once, and then forks a fresh process for each submission.

It never reads a submission, so a fork inherits nothing of an earlier one. In the sandbox it is
process 1, which the others can neither signal nor inspect. If a submission leaves anything behind
that cannot be cleared, the server exits, and the kernel destroys the whole sandbox.
"""

import ctypes
import gc
import os
import pickle
import shutil
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from types import FunctionType
from typing import Any

import matplotlib
import numba
from numba.extending import is_jitted

from ...core.compiling import Kernel
from .session import serve, start_shell

PACKAGE = Path(__file__).parents[2]
PR_SET_DUMPABLE = 4
LIBRARIES = ("matplotlib.pyplot", "scipy.spatial.distance", "sklearn.cluster", "sklearn.metrics")
PRELOADED = ("core", "measures", "search", "datasets", "methods", "choosing")
Kernels = dict[str, list[tuple[str, Any]]]  # by module: each kernel's name, and a signature


def main(descriptor: int) -> None:
    """Serve the grader, which is at the other end of this socket."""
    control = socket.socket(fileno=descriptor)
    with control.makefile("rb") as stream:
        folder, megabytes, kernels, originals = pickle.load(stream)
    caches = {originals[name]: copy for name, copy in cache_folders().items() if name in originals}
    _link(caches)
    _preload(kernels)
    shutil.rmtree(folder)  # with its links; each submission makes its own
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets only the signals it handles
    scratch, sandboxed = folder.parent, os.getpid() == 1
    initial = _empty(scratch) and sandboxed and _shared_state(scratch)
    while channels := _next_channel(control):
        if (child := os.fork()) == 0:
            try:
                control.close()
                os.setsid()
                _link(caches)
                serve(Connection(channels[0]), megabytes, str(folder), sandboxed)
            finally:
                os._exit(0)
        os.close(channels[0])
        with suppress(ConnectionError):
            control.recv(1)
        for kill in (os.killpg, os.kill):
            with suppress(ProcessLookupError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        is_clean = _children_ended() and _empty(scratch)
        if not is_clean or (sandboxed and _shared_state(scratch) != initial):
            break
    if not sandboxed:
        shutil.rmtree(scratch, ignore_errors=True)


def kernels_in_use() -> Kernels:
    """The kernels that the assignment's source has used here, which students will need too."""
    packages = tuple(f"clusterlab.{name}" for name in PRELOADED)
    return {
        module: [
            (name, signature)
            for name, value in vars(sys.modules[module]).items()
            if isinstance(value, Kernel)
            for signature in value.compiled.signatures
        ]
        for module in sys.modules
        if module.startswith(packages)
    }


def cache_folders() -> dict[str, Path]:
    """Where this process keeps the list of fonts, and the kernels of each of our packages."""
    folders: dict[str, Any] = {"fonts": matplotlib.get_cachedir()}
    for file in map(str, PACKAGE.rglob("__init__.py")):
        # Numba chooses the folder by a function's file, so ask it about an empty function there.
        empty = FunctionType((lambda: None).__code__.replace(co_filename=file), {})
        if is_jitted(kernel := numba.njit(empty, cache=True)):
            folders[file] = kernel.stats.cache_path
    return {name: Path(os.path.abspath(folder)) for name, folder in folders.items()}


def _link(caches: dict[Path, Path]) -> None:
    """Fill writable folders with links to the files of the instructor's caches.

    Numba ignores a cache that it cannot write to. A submission can replace its own links, but
    the originals are read-only, and the next submission gets new links.
    """
    skip = shutil.ignore_patterns("*.pyc")
    for original, copy in caches.items():
        shutil.copytree(original, copy, ignore=skip, copy_function=os.symlink, dirs_exist_ok=True)


def _preload(kernels: Kernels) -> None:
    start_shell().run_cell("pass", silent=True)
    for module in (*LIBRARIES, *kernels):
        imported = import_module(module)
        for name, signature in kernels.get(module, ()):
            getattr(imported, name).compiled.compile(signature)
    gc.freeze()  # or each fork's first collection would copy every page


def _next_channel(control: socket.socket) -> list[int]:
    try:
        control.send(b".")
        return socket.recv_fds(control, 1, 1)[1]
    except OSError:  # the grader has gone
        return []


def _children_ended() -> bool:
    """Whether every process that the submission started has ended."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return True
    return False


def _empty(scratch: Path) -> bool:
    try:
        for path in scratch.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
    except (OSError, RecursionError):
        return False
    return True


def _shared_state(scratch: Path) -> list[Any]:
    """The state, besides files, that one process can change for another of the same user."""
    shared = [path.read_text() for path in Path("/proc/sysvipc").glob("*")]
    limits = Path("/proc/self/limits").read_text()
    folder = os.stat(scratch).st_mode, os.listxattr(scratch)
    return [shared, limits, folder, os.nice(0), os.sched_getaffinity(0), os.sched_getscheduler(0)]
