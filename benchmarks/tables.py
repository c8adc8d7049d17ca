"""Time what a user with a table waits for: python -m benchmarks.tables."""

import io
import itertools
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy.io.arff import loadarff
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.neighbors import NearestNeighbors

import clusterlab as cl
from clusterlab.analysis.exporting import as_excel

SMALL, LARGE = 300, 100_000
PATIENCE = 0.5  # seconds; within these a job is run up to three times, and the best counts

Job = Callable[[], Any]
Case = tuple[str, Job, str, Job | None]  # a wait and its job; the peer's name and its job


def trees(rows: int, columns: int = 10) -> pd.DataFrame:
    """Four clusters in some columns of numbers, and a last column that names them."""
    rng = np.random.default_rng(0)
    kinds = rng.integers(4, size=rows)
    points = rng.normal(4 * rng.normal(size=(4, columns))[kinds]).round(4)
    names = np.array(["ash", "elm", "oak", "yew"])[kinds]
    return pd.DataFrame(points).add_prefix("x").assign(kind=names)


def customers(rows: int) -> pd.DataFrame:
    rng, words = np.random.default_rng(0), np.array(["Zoë", "calls,", "will", "pay", "in", "May"])
    return pd.DataFrame(
        {
            "id": [f"C{row:07}" for row in range(rows)],
            "note": list(map(" ".join, rng.choice(words, (rows, 8)).tolist())),
            "name": rng.choice(words, rows),
            "seen": pd.date_range("2020", periods=rows, freq="min"),
            "age": rng.integers(90, size=rows),
        }
    )


def orders(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    money = [f"${amount:,.2f}" for amount in rng.gamma(2, 900, rows)]
    return trees(rows, 3).assign(code=[f"{row:07}" for row in range(rows)], paid=money)


def loading(rows: int, folder: Path) -> Iterator[Case]:
    """pandas is told how each file is written. `load` finds out, and checks every cell."""
    table = trees(rows)
    for kind, name, cells, told in [
        ("CSV", "t.csv", table, {}),
        ("CSV with decimal commas", "t.csv", table, {"sep": ";", "decimal": ","}),
        ("gzipped CSV", "t.csv.gz", table, {}),
        ("CSV of text", "t.csv", customers(rows), {}),
        ("CSV with codes and money, which pandas leaves as text", "t.csv", orders(rows), {}),
        ("wide CSV: 30 or 10,000 columns of 100 rows", "t.csv", trees(100, rows // 10), {}),
    ]:
        cells.to_csv(path := folder / name, index=False, **told)
        yield (
            f"`load`, {kind}",
            partial(cl.load, path),
            "`read_csv`",
            partial(pd.read_csv, path, **told),
        )
    head = [f"@attribute {name} numeric" for name in table.columns[:-1]]
    head = ["@relation trees", *head, "@attribute kind {ash,elm,oak,yew}", "@data"]
    (path := folder / "t.arff").write_text(
        "\n".join([*head, table.to_csv(header=False, index=False)])
    )
    yield "`load`, ARFF", partial(cl.load, path), "SciPy", partial(loadarff, path)
    (path := folder / "t.xlsx").write_bytes(as_excel(table))
    yield (
        "`load`, Excel",
        partial(cl.load, path),
        "`read_excel`, calamine",
        partial(_read_excel, path),
    )


def _read_excel(path: Path) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # pandas calls calamine in an outdated way
        return pd.read_excel(path, engine="calamine")


def workbench(rows: int, folder: Path) -> Iterator[Case]:
    """Each wait includes drawing the tab, and none finds its answer remembered."""
    table, sizes = trees(rows), itertools.count(5)
    bench = cl.explore(table, classes="kind")

    def show(tab: str) -> None:
        bench.pages[tab].shows = [None]
        bench.pages["Play"]._made.clear()
        bench.tab = tab

    yield (
        "workbench, opening",
        lambda: cl.explore(table, classes="kind")._repr_mimebundle_(),
        "",
        None,
    )
    yield "opening with a category in use", lambda: cl.explore(table)._repr_mimebundle_(), "", None
    for tab in ("Describe", "Judge", "Compare", "Play"):
        yield f"the {tab} tab", partial(show, tab), "", None
    yield "stability", bench.stability, "", None
    result = bench.labelled
    yield "export, CSV", partial(bench.content, ".csv"), "`to_csv`", result.to_csv
    to_excel = partial(result.to_excel, index=False, engine="xlsxwriter")
    yield (
        "export, Excel",
        partial(bench.content, ".xlsx"),
        "`to_excel`",
        lambda: to_excel(io.BytesIO()),
    )
    yield "export, PNG", partial(bench.content, ".png"), "", None
    bench.tab = "Clusters"
    yield "another k", lambda: bench.choose(n_clusters=next(sizes)), "", None
    scalings, left_out = itertools.cycle(["range", "robust"]), itertools.cycle(["x0", "x1"])
    bench.choose(parameters={})
    yield "another scaling, with a new k", lambda: bench.choose(scaling=next(scalings)), "", None
    yield (
        "other columns, with a new k",
        lambda: bench.choose(numbers=table.columns.drop(["kind", next(left_out)])),
        "",
        None,
    )
    bench.choose(numbers=["x0", "x1"], method="DBSCAN")
    yield "another MinPts, with a new ε", lambda: bench.choose(min_samples=next(sizes)), "", None


def choosing(rows: int, folder: Path) -> Iterator[Case]:
    X = trees(rows).iloc[:, :2].to_numpy()
    methods = [
        cl.KMeans(4),
        cl.GaussianMixture(4),
        cl.DBSCAN(17 / rows**0.5),
        cl.Birch(n_clusters=4),
    ]
    yield (
        "`compare`, four methods",
        partial(cl.compare, methods, X),
        "their fits",
        lambda: [m.fit(X) for m in methods],
    )
    neighbours = NearestNeighbors(n_neighbors=5)
    yield (
        "`k_distance`",
        partial(cl.choosing.k_distance, X),
        "scikit-learn",
        lambda: neighbours.fit(X).kneighbors(X),
    )
    few = X[: max(rows // 20, SMALL)]

    def tries() -> list[KMeans]:
        return [KMeans(k, n_init=10, random_state=0).fit(few) for k in range(2, 11)]

    def silhouettes() -> list[float]:
        return [silhouette_score(few, model.labels_) for model in tries()]

    yield (
        f"`elbow`, at most {LARGE // 20:,} rows",
        partial(cl.choosing.elbow, few),
        "scikit-learn",
        tries,
    )
    yield (
        "`silhouette`, the same",
        partial(cl.choosing.silhouette, few),
        "scikit-learn",
        silhouettes,
    )


def milliseconds(job: Job) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < PATIENCE:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def timed(ours: Job, peer: Job | None, first: bool = False) -> str:
    if first:  # it loads compiled code
        ours()
    return f"{milliseconds(ours):,.0f} | " + (f"{milliseconds(peer):,.0f}" if peer else "")


def main() -> None:
    print(f"| Wait | Peer | {SMALL} rows, ms | Peer, ms | {LARGE:,} rows, ms | Peer, ms |")
    print("|---|---|--:|--:|--:|--:|")
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        for cases in (loading, workbench, choosing):
            for small, large in zip(cases(SMALL, Path(one)), cases(LARGE, Path(other))):
                wait, ours, name, peer = small
                times = timed(ours, peer, first=True), timed(large[1], large[3])
                print(f"| {wait} | {name} | {' | '.join(times)} |", flush=True)
        head, body = trees(LARGE).to_csv(index=False).split("\n", 1)
        (path := Path(one, "t.csv")).write_text(f"{head}\n{10 * body}")
        million = timed(partial(cl.load, path), partial(pd.read_csv, path))
        print(f"| `load`, CSV of ten times the rows | `read_csv` | | | {million} |")
        tracemalloc.start()
        cl.load(path)
        peak = tracemalloc.get_traced_memory()[1] / path.stat().st_size
        print(f"\nLoading that takes at most {peak:.1f} times the file's size in memory.")


if __name__ == "__main__":
    main()
