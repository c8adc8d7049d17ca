"""How the Jupyter server is set up for the course, on a laptop or on a hub."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from ipykernel import kernelspec
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager

from .folder import FIRST_LESSON

WIDGET = "application/vnd.jupyter.widget-view+json"


def options(folder: Path) -> list[str]:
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
