"""From a table's lines to a DataFrame. Only a column that is not plain numbers is examined."""

import re
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..core.spreadsheet import unguarded
from ..core.words import distinct, listed
from .columns import FEW, Column, as_text
from .heading import TOP
from .layout import Layout
from .spelling import MISSING, NO_NUMBER

GAPS = MISSING | {case(word) for word in NO_NUMBER for case in (str.lower, str.upper, str.title)}
PLAIN = {mark: re.compile(rf"[-+]?\d*[{mark}]?\d*([eE][-+]?\d+)?") for mark in ".,"}
ZEROS = re.compile(rb"0(\d(?<![\w.:/-]..)|00(?<=[.,]000))")
LETTERS, DIGITS = bytes.maketrans(b"0123456789", b"OIIIIIIIII"), str.maketrans("OI", "01")


def typed(layout: Layout, decimal: str | None, missing: list[str], text: list[Any]) -> pd.DataFrame:
    lines, given = layout.lines, [unguarded(" ".join(name.split("\n"))) for name in layout.names]
    table, usual = _parsed(layout, decimal, missing)
    used = [c for c in table if any(given[c : c + 1]) or not table[c].isin(["", np.nan]).all()]
    words = (given[c] or f"column {i}" for i, c in enumerate(used))
    names = dict(zip(used, distinct(words, "{}.{}") if given else range(len(used))))
    if unknown := [name for name in text if name not in names.values()]:
        raise ValueError(f"It has no column {unknown[0]!r}, only {listed(names.values(), 20)}.")
    exact = [c for c in used if names[c] in text or (layout.matrix and not c)]
    table |= lines.parse(usecols=exact, dtype=object) if exact else {}
    numeric = {}
    for c in [c for c in used if table[c].dtype == object]:
        column = Column(table[c].iloc[:: len(lines.numbers) // 1000 + 1], missing)
        if c not in exact and not column.is_code and column.share(column.words) < 0.7:
            if not (column := Column(table[c], missing)).is_text():
                numeric[names[c]] = column
                continue
            if 0 < column.share(column.words) <= 0.5:
                layout.notes.append(
                    f"Column {names[c]!r} stays text for {column.where(column.words)}."
                )
        table[c] = as_text(table[c], missing, c in exact)
    _refuse_faults(numeric, layout, missing, text)
    usual |= {min(column.marks) for column in numeric.values() if len(column.marks) == 1}
    table = {names[c]: table[c] for c in used}
    for name, column in numeric.items():
        if not (mark := column.mark(usual, decimal, lines.sep)):
            raise ValueError(
                f"In column {name!r}, {column.shaped(column.marked)[0]} may be in thousands or "
                'have three decimals. Say which mark is the decimal one: decimal="." or decimal=",".'
            )
        table[name] = column.as_numbers(mark)
        layout.notes += [f"Column {name!r} is in {unit}." for unit in column.units.values()][:1]
        layout.notes += [f"In column {name!r}, {how}." for how in [column.unusual(mark)] if how]
    frame = pd.DataFrame(table, copy=False).reset_index(drop=True)
    if given and not given[used[0]] and used[1:] and (first := frame.iloc[:, 0]).is_unique:
        frame = frame if first.hasnans else frame.set_index(first.name).rename_axis(None)
    if (
        layout.matrix
        and frame.select_dtypes("number").shape == frame.T.shape
        and frame.isna().any(axis=None)
    ):
        frame = frame.astype(float).fillna(frame.T)  # only one triangle was written
        frame = frame.mask(frame.isna() & np.eye(len(frame), dtype=bool), 0)
    frame.attrs["notes"] = layout.notes
    return frame


def _parsed(
    layout: Layout, decimal: str | None, missing: list[str]
) -> tuple[dict[Any, Any], set[str]]:
    """Numbers in the plain columns, and text in the others; and the decimal marks in use."""
    lines, top = layout.lines, [Column(c, missing) for c in zip(*islice(layout.rows.values(), TOP))]
    usual = {min(column.marks) for column in top if len(column.marks) == 1 and not column.words}
    mark = "," if usual == {","} and lines.sep != "," else "."

    def is_plain(column: Column) -> bool:
        fits = not column.marked or column.mark(usual, decimal, lines.sep) == mark
        is_bare = all(map(PLAIN[mark].fullmatch, column.amounts))
        return fits and is_bare and not (column.is_code or column.words)

    plain = {c: GAPS.union(missing) for c, column in enumerate(top) if is_plain(column)}
    types = {c: object for c in range(len(top)) if c not in plain}
    table = lines.parse(dtype=types, na_values=plain, decimal=mark)
    unfit = {c for c in plain if table[c].dtype.kind not in "if"}
    # Among whole numbers, pandas does not tell us of a later 007 or 1.000. Their shapes do.
    whole = [c for c in plain.keys() - unfit if not top[c].marked and len(lines.numbers) > TOP]
    if whole and (
        any(map(_is_odd, (table[c].to_numpy() for c in whole)))
        or ZEROS.search(lines.file.read_bytes())
    ):
        shapes = lines.parse(
            lines.file.read_bytes().translate(LETTERS), usecols=whole, dtype="category"
        )
        unfit |= {
            c for c in whole if not is_plain(Column(shapes[c].cat.categories.str.translate(DIGITS)))
        }
    return table | (lines.parse(usecols=unfit, dtype=object) if unfit else {}), usual


def _is_odd(values: Any) -> bool:
    return bool(
        np.any(values >= 1e15) or (values.dtype.kind == "f" and np.any(values > np.floor(values)))
    )


def _refuse_faults(
    columns: dict[Any, Column], layout: Layout, missing: list[str], text: list[Any]
) -> None:
    """A few slips must not turn a measurement into a category. One refusal names them all."""
    if faults := {name: fault for name, column in columns.items() if (fault := column.fault())}:
        words = [f"Column {name!r} {fault}." for name, fault in islice(faults.items(), 3)]
        slips = [*dict.fromkeys(cell for c in columns.values() for cell in c.shaped(c.words))]
        if layout.suspects:
            skip = sorted({*layout.skip, *layout.suspects})
            words.append(f"If the first lines describe the columns, pass skip={skip}.")
        if 0 < len(slips) <= FEW and not layout.suspects[1:]:
            words.append(f"If such cells stand for no value, pass missing={missing + slips}.")
        words.append(f"Otherwise fix the file, or keep them as typed with text={[*text, *faults]}.")
        raise ValueError(" ".join(words))
