"""What a person can say about a file that does not say it itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from data_sources.source import SourceError
from data_sources.written_times import DateOrder

DecimalMark = Literal["point", "comma"]
TemperatureUnit = Literal["C", "F"]
Choice = Literal["timezone", "dates", "decimal", "temperature_unit", "sheet", "encoding", "columns"]


@dataclass(frozen=True, kw_only=True)
class Choices:
    timezone: str | None = None
    device: str | None = None
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    temperature_unit: TemperatureUnit | None = None
    sheet: str | None = None
    encoding: str | None = None
    # A column's name or number, and the name to read it under. "skip" leaves it out.
    columns: Mapping[str, str] = field(default_factory=dict)


class UnsettledError(SourceError):
    """The message is only the cause. The command and the page each add how `choice` is made there."""

    def __init__(self, cause: str, choice: Choice, *answers: str) -> None:
        super().__init__(cause)
        self.choice = choice
        self.answers = answers


def column_names(pairs: list[str]) -> dict[str, str]:
    """From lines such as `field1=temperature (°F)`."""
    names = {}
    for pair in filter(str.strip, pairs):
        old, _, new = (part.strip() for part in pair.rpartition("="))
        if not old or not new:
            raise SourceError("Write a column's name, an equals sign and its meaning, as in field1=humidity.")
        names[old] = new
    return names
