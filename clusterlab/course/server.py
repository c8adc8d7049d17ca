"""Runs JupyterLab on a course folder."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ipykernel import kernelspec
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager

from .folder import FIRST_LESSON, NOTEBOOKS, PACKAGE

WIDGET = "application/vnd.jupyter.widget-view+json"


def serve(folder: Path, browser: bool, port: int | None) -> None:
    """Run until stopped. The address and the token are Jupyter's own: loopback, and random."""
    arguments = [
        *options(folder),
        "-y",  # Ctrl+C stops it without a question
        "--allow-root",  # a container often has no other user
        # Two slow searches that the course does not need.
        "--LanguageServerManager.autodetect=False",
        "--ServerApp.tornado_settings={'page_config_data': {'buildCheck': False}}",
        *([] if browser else ["--no-browser"]),
        *([] if port is None else [f"--port={port}", "--ServerApp.port_retries=0"]),
    ]
    set_variables(folder)
    # While Jupyter loads, compile what the first cells will need.
    with subprocess.Popen([sys.executable, "-m", f"{__package__}.warm_up"]) as warm_up:
        try:
            # Jupyter would spend half of its starting time on this optional parser, and not use it.
            sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
            from jupyterlab.labapp import LabApp

            LabApp.launch_instance(arguments)
        finally:
            warm_up.terminate()


def set_variables(folder: Path) -> None:
    """The server and its kernels inherit these."""
    if not os.access(os.path.expanduser("~"), os.W_OK):
        (folder / ".home").mkdir(exist_ok=True)
        os.environ["HOME"] = os.environ["USERPROFILE"] = str(folder / ".home")
    if NOTEBOOKS.parent != PACKAGE:  # with iCloud or an accent, Python can lose its link to a clone
        paths = [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def options(folder: Path) -> list[str]:
    """The Jupyter server's options for the course, on a laptop or on a hub."""
    return [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(FIRST_LESSON)}",
        f"--ServerApp.kernel_spec_manager_class={__name__}.Kernels",
        f"--FileContentsManager.pre_save_hook={__name__}.keep_pictures",
    ]


class Kernels(KernelSpecManager):
    """The lessons' kernel is this Python. A user's own `python3` kernel may have no clusterlab."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name == kernelspec.KERNEL_NAME:
            return KernelSpec(resource_dir=kernelspec.RESOURCES, **kernelspec.get_kernel_dict())
        return super().get_kernel_spec(kernel_name)


def keep_pictures(model: dict[str, Any], **_: Any) -> None:
    """Save a widget as its picture or text, which any program can show.

    Its id moves to the metadata, so our extension can show the widget while the kernel has it.
    """
    if model["type"] == "notebook" and model.get("content"):
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                data = output.get("data", {})
                if WIDGET in data and {"image/png", "text/html"} & data.keys():
                    output.setdefault("metadata", {})[WIDGET] = data.pop(WIDGET)
