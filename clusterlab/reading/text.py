"""From a text file's bytes to its lines: the encoding, and the separator."""

import csv
import re
from functools import partial

from bs4 import UnicodeDammit

from .heading import widths
from .lines import Lines
from .spelling import is_number, shapes

SAMPLE = re.compile(rb"(?:#.*\n)*((?:.*\n){0,5}(?:.{0,2000}\n){0,60})")  # to judge the separator
PADDING = rb'(?<![\0\n])\0+(?=[,;\t\r\n"])|\0+\Z'  # that some exports leave after a cell
JOINED = re.compile(r"[;|\t]|,(?! )|\d +[-\d]")  # signs that a cell is really several


def as_utf8(content: bytes, encoding: str | None) -> bytes:
    """With \\n at the end of every line."""
    known = [encoding] if encoding else ["utf-8", "cp1252"]  # UTF-16 is known by its first bytes
    found = UnicodeDammit(content or b"\n", user_encodings=[*known, "l1"])  # Latin-1 never fails
    is_utf8 = found.original_encoding == "utf-8"
    content = found.markup if is_utf8 else f"{found.unicode_markup}".encode()
    if b"\0" in content and b"\0" in (content := re.sub(PADDING, b"", content)):
        raise ValueError("It is not text or a workbook. Save the table as CSV or Excel.")
    if found.original_encoding == "l1":
        raise ValueError(
            f"It is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Name its encoding, "
            'as in encoding="shift_jis", or save it as "CSV UTF-8".'
        )
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content if content.endswith(b"\n") else content.removesuffix(b"\x1a") + b"\n"


def text_lines(content: bytes, sep: str | None) -> Lines:
    """Of two separators that fit equally well, the later is taken as part of the text."""
    if declared := re.match(rb'"?sep=(.)"?\1*(?=\n)', content):  # a line for Excel's benefit
        content, sep = content[declared.end() :], sep or declared[1].decode()
    sample = re.sub(" +", " ", next(SAMPLE.finditer(content))[1].decode())
    lines = [line.strip(" ") for line in sample.split("\n") if line.strip()]
    sep = sep or max(["", *"\t;|, "], key=partial(_fit, lines)) or "\t"
    if len(sep) != 1:
        raise ValueError(f'sep must be one character, such as ";" or " ", not {sep!r}.')
    if sep == " ":
        content = re.sub(rb"(?m)^ +| +$| +(?= )", b"", content.replace(b"\t", b" "))
    if not sep.isascii():  # pandas needs a separator of one byte
        content, sep = content.replace(sep.encode(), b"\x1f"), "\x1f"
    return Lines(content, sep)


def _fit(lines: list[str], sep: str) -> float:
    """How alike the lines' widths are, plus how many cells look whole. "" is for one column."""
    if not any(sep in line for line in lines):
        return 0
    spaced = [" ".join(line.split()) for line in lines] if sep == " " else lines
    rows = list(csv.reader(spaced, delimiter=sep or "\0", skipinitialspace=True))
    alike = max(widths([row for row in rows if row[1:]], sep).values(), default=0) / len(rows)
    cells = shapes(cell.strip() for row in rows for cell in row[:20])
    whole = sum(not JOINED.search(cell) or is_number(cell) for cell in cells) / len(cells)
    return whole + {"": 0.5, " ": alike - 0.15}.get(sep, alike)
