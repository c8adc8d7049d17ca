"""Saving a run as a picture, an animation, or a page that steps through it."""

import io
import json
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from string import Template
from typing import Any, TypeVar

import numpy as np
from PIL import Image

from ..views.canvas import Canvas
from ..views.poster import POSTER_WIDTH, Poster
from ..views.view import View
from .markup import join
from .parts import CSS, static
from .screen import frame, listing

T = TypeVar("T")

KINDS = ("gif", "html", "pdf", "png", "svg")
MAX_FRAMES = {"gif": 120, "html": 500}  # a longer run is sampled evenly, first step to last
REPLAY_JS = static("stage.js", "recorded.js")


def save(view: View, index: int, path: Path) -> None:
    """Write step `index`, or for GIF and HTML the whole run. The ending of `path` says which."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise ValueError(f"Cannot save {path.name!r}: end the name in .{', .'.join(KINDS)}.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path.name!r}: there is no folder {path.parent}.")
    if kind in MAX_FRAMES:
        indices = evenly_spaced(len(view.run), MAX_FRAMES[kind])
        path.write_bytes((_gif if kind == "gif" else _html)(view, indices))
    else:
        path.write_bytes(still(view, index, kind, scale=2))


def still(view: View, index: int, kind: str = "png", scale: float = 1) -> bytes:
    """One step, with its sentence and pseudocode."""
    canvas, poster, step = Canvas(scale, POSTER_WIDTH), Poster(view, index), view.run[index]
    if kind == "png":
        return _encoded(canvas.image(poster, step), "png")
    return canvas.vector(poster, step, kind)


def _gif(view: View, indices: list[int]) -> bytes:
    canvas = Canvas(1, POSTER_WIDTH)
    images = (canvas.image(Poster(view, i), view.run[i]) for i in indices)
    first, *rest = _in_background(_quantized, images)
    ms = int(np.clip(20_000 / len(indices), 150, 1800))  # the duration of a frame
    return _encoded(first, "gif", append_images=rest, duration=[ms] * len(rest) + [3000], loop=0)


def record(view: View, indices: list[int], start: int = 0, code: bool = False) -> dict[str, Any]:
    """What `replay` in recorded.js needs, to step through `indices` from step `start`."""
    canvas = Canvas(1.5)
    images = (canvas.image(view, view.run[i]) for i in indices)
    pngs = _in_background(lambda image: _encoded(_quantized(image), "png"), images)
    frames = [frame(view, i, png, "png") for i, png in zip(indices, pngs)]
    return {"frames": frames, "listing": listing(view.run.model), "start": start, "code": code}


def evenly_spaced(n: int, limit: int) -> list[int]:
    """At most `limit` of `n` steps, evenly spaced from the first to the last."""
    return np.linspace(0, n - 1, min(n, limit)).round().astype(int).tolist()


def player_html(recording: dict[str, Any]) -> str:
    """A recording as markup, which `REPLAY_JS` turns into a player."""
    data = json.dumps(recording).replace("<", "\\u003c")  # a name may hold "</script>"
    return f'<div class="cl-player"><script type="application/json">{data}</script></div>'


def _html(view: View, indices: list[int]) -> bytes:
    page = Template(static("page.html")).substitute(
        title=join(type(view.run.model).__name__),
        css=CSS,
        player=player_html(record(view, indices)),
        script=REPLAY_JS,
    )
    return page.encode()


def _in_background(compress: Callable[[Image.Image], T], images: Iterable[Image.Image]) -> list[T]:
    """Compress each image on another core while the next is drawn. Only this thread ever draws."""
    jobs: list[Future[T]] = []
    with ThreadPoolExecutor(1) as executor:
        for image in images:
            wait(jobs[-2:-1])  # limits the number of uncompressed images in memory
            jobs.append(executor.submit(compress, image))
    return [job.result() for job in jobs]


def _quantized(image: Image.Image) -> Image.Image:
    # The fast quantiser averages white with its neighbours, which would tint the background.
    palette = image.quantize(method=Image.Quantize.FASTOCTREE)
    colors = np.reshape(palette.getpalette() or [], (-1, 3))
    colors[colors.min(axis=1) >= 250] = 255
    palette.putpalette(colors.ravel().tolist())
    return palette


def _encoded(image: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
