"""How people write numbers, and how they write that there is none."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# In a column of text only these are gaps: "none" or "unknown" may be a real answer there.
MISSING = {"", "?", "NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", ":"}
NO_NUMBER = {word.lower() for word in MISSING} | {"none", "nil", "missing", "unknown", "n.d."}
NO_NUMBER |= {".", "..", "...", "-", "--", "–", "—", "\\n", "#div/0!", "#value!", "#num!"}
NO_NUMBER |= {"#null!", "#ref!", "#name?"}

MONEY = (
    r"[A-Z]{0,2}[$£¥฿\u20a0-\u20c0￥]|EUR|(?:US|AU|CA)D|GBP|CHF|INR|JPY|CNY|R[sp]\.?|kr\.?|zł|Kč"
)
UNIT = (  # "s" needs a space, because the 1990s are no seconds
    r" s|\s?(?:[gmhlL]|[°º]\s?[CF]?|(?i:[kmµμ]g|oz|[kcmµμn]m[²³]?|m[²³]|in|ft|mi|[mc]l|ms|km/h|m/s"
    r"|mph|kcal|kwh?|[kmgt]b|eur|usd|(?:lb|sec|min|minute|hr|hour|day|week|month|yr|year|mile)s?))"
)
# A footnote's mark, or letters such as p for "provisional". None of them means a million.
FLAG = r"\s?(?:[*†‡]+|\[\w{1,3}\]|\([a-z]{1,3}\))| (?!bn)[bcdefinprsuvz]{1,3}| [EPR]"
AMOUNT = re.compile(
    rf"[-+−(]?\s*(?P<before>{MONEY})?\s*[-−(]?"
    r"(?P<digits>(?P<whole>[.,]?\d(?:[\d.,]|['’\s]\d)*)(?:[eE][-+]?\d+)?|[iI]nf|[-–])"
    rf"[-)]?\s?(?P<after>%|{MONEY})?\)?(?:(?P<unit>{UNIT})|(?P<flag>{FLAG}))?"
)
# Thousands are in groups of three; in India, of two and then three.
GROUPED = r"(\d*|[1-9]\d?\d?((,\d\d)*[%s'’\s]\d\d\d)+)([%s]\d*)?"
MARKS = {".": re.compile(GROUPED % (",", ".")), ",": re.compile(GROUPED % (".", ","))}
ONES = bytes.maketrans(b"23456789", b"11111111")


class Amount(NamedTuple):
    digits: slice  # of the cell
    marks: set[str]  # the decimal marks that would fit
    sign: int  # 1 or -1; or 0 for the dash that accountants write in place of zero
    symbol: str  # a currency, or %
    unit: str
    is_odd: bool  # with a flag, brackets or that dash, so a note should say how it is read


@lru_cache(4096)
def amount(cell: str) -> Amount | None:
    """The parts of a number such as ₹4,313.00, (6,199.14), $ -, 3.5 kg or 12.5 p."""
    if not (parts := AMOUNT.fullmatch(cell)) or cell.count("(") != cell.count(")"):
        return None
    symbol, (start, end) = parts["before"] or parts["after"] or "", parts.span("digits")
    marks = {mark for mark in MARKS if MARKS[mark].fullmatch(parts["whole"] or "")}
    is_negative = any(sign in cell[:start] for sign in "-−(") or re.match(r"\d-", cell[end - 1 :])
    sign = 0 if parts["digits"] in "-–" else -1 if is_negative else 1
    unit, is_odd = (parts["unit"] or "").strip(), bool(parts["flag"]) or not sign or "(" in cell
    found = Amount(slice(start, end), marks, sign, symbol, unit, is_odd)
    return found if marks and (sign or symbol) else None


def is_number(cell: str) -> bool:
    """With no unit in words: "5 km" may well name a column."""
    return bool((found := amount(cell)) and not found.unit)


def is_blank(cell: str) -> bool:
    return cell.lower() in NO_NUMBER or cell.startswith(": ")  # a gap may have a flag too


def shapes(cells: Iterable[str]) -> list[str]:
    """The cells with 1 for every digit but 0. A million numbers have only a few shapes to check."""
    return "\0".join(cells).encode().translate(ONES).decode().split("\0")  # no cell holds a \0
