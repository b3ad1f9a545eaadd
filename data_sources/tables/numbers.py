"""Numbers as people and spreadsheets write them, in any country."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from data_sources.tables.choices import DecimalMark
from data_sources.values import MAX_TEXT, as_number

_WRITTEN = re.compile(
    r"(?P<number>[-+]?[.,]?\d[\d.,' ]*?(?:e[-+]?\d+)?) ?(?P<unit>[^\W\d]\S*|[%°º].*)?", re.I
)
_FORM = r"[-+]?(\d*|[1-9]\d{{0,2}}([{grouping}' ]\d{{3}})+)([{mark}]\d*)?([eE][-+]?\d+)?"
_FORMS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(_FORM.format(mark=".", grouping=",")),
    "comma": re.compile(_FORM.format(mark=",", grouping=".")),
}
_FAILURE = re.compile(r"[-+]?(nan|inf(inity)?)|n/?a|null|none|err(or)?|unknown|unavailable|-+|#\S+", re.I)


class Number(NamedTuple):
    """Its value under each decimal mark that it can have. 1.234 has two."""

    values: dict[DecimalMark, float]
    unit: str


@lru_cache(maxsize=65536)
def read_number(cell: str | float) -> Number | None:
    if not isinstance(cell, str):
        return Number({"point": cell, "comma": cell}, "")
    if len(cell) > MAX_TEXT:
        return None
    written = _WRITTEN.fullmatch(normalize("NFKC", cell.replace("º", "°")).replace("\N{MINUS SIGN}", "-"))
    if written is None:
        return None
    values = {}
    for mark, form in _FORMS.items():
        if form.fullmatch(written["number"]):
            digits = re.sub("[,' ]" if mark == "point" else "[.' ]", "", written["number"])
            if (value := as_number(digits.replace(",", "."))) is not None:
                values[mark] = value
    return Number(values, written["unit"] or "") if values else None


def is_failure(cell: str | float) -> bool:
    """Whether it is what a logger or a spreadsheet writes in place of a number that it does not have."""
    return isinstance(cell, str) and bool(_FAILURE.fullmatch(cell))


def shown_mark(cells: Iterable[str | float]) -> DecimalMark | None:
    """The decimal mark of the numbers that can be read only one way, if they agree."""
    numbers = filter(None, map(read_number, cells))
    marks = {mark for number in numbers if len(number.values) == 1 for mark in number.values}
    return marks.pop() if len(marks) == 1 else None


def value_of(number: Number, mark: DecimalMark | None) -> float | None:
    """None if it hangs on a mark that is not known."""
    if len(set(number.values.values())) == 1:
        return next(iter(number.values.values()))
    return number.values[mark] if mark else None
