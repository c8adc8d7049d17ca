"""Weka's ARFF, which declares each column's type."""

import re

import pandas as pd

QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
VALUE, COMMENT = QUOTED + r"|[^\s,{}]+", re.compile(rf"({QUOTED})|(?<!\S)%.*")
ATTRIBUTE = re.compile(rf"(?im)^\s*@attribute\s+({VALUE})\s*(\{{(?:{QUOTED}|[^}}])*|\w+)")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def table(text: str, missing: list[str]) -> pd.DataFrame:
    head, *body = re.split(r"(?im)^[ \t]*@data\b", COMMENT.sub(r"\1", text), maxsplit=1)
    kinds = {_unquoted(name): kind for name, kind in ATTRIBUTE.findall(head)}
    if not (kinds and body):
        raise ValueError("It is not valid ARFF: it needs @attribute lines, and then @data.")
    levels = {n: [*map(_unquoted, re.findall(VALUE, k))] for n, k in kinds.items() if k[0] == "{"}
    zeros, rows = [levels.get(name, "0")[0] for name in kinds], []
    for line in filter(None, map(str.strip, body[0].split("\n"))):
        cells = re.findall(VALUE, line)
        if line[0] == "{":  # a sparse row: pairs of a column's number and its value
            given = dict(zip(cells[::2], cells[1::2]))
            cells = [given.get(str(c), repr(zero)) for c, zero in enumerate(zeros)]
        if len(cells) != len(kinds):
            raise ValueError(f"It is not valid ARFF: {line[:40]!r} must have {len(kinds)} values.")
        is_bare = not re.search("[?'\"{]", line)
        rows.append(cells if is_bare else [None if c == "?" else _unquoted(c) for c in cells])
    frame = pd.DataFrame(rows, columns=list(kinds))
    for name, cells in frame.mask(frame.isin(missing)).items():
        if name in levels and (odd := set(cells.dropna()) - set(levels[name])):
            raise ValueError(f"It is not valid ARFF: {name!r} does not declare {min(odd)!r}.")
        if name in levels:
            cells = pd.Categorical(cells, pd.Index(levels[name]).difference(missing, sort=False))
        elif kinds[name].lower() in ("numeric", "real", "integer"):
            cells = cells.astype(float).mask(lambda x: x.isin(pd.to_numeric(missing, "coerce")))
        frame[name] = cells
    return frame


def _unquoted(cell: str) -> str:
    if cell[0] not in "'\"":
        return cell
    return re.sub(r"\\(.)", lambda sign: ESCAPES.get(sign[1], sign[1]), cell[1:-1])
