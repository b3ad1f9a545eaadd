"""The questions that a file may leave open."""

import streamlit as st

from dashboard.text import plain
from dashboard.widgets.zones import zone_names, zone_words
from data_sources.tables.choices import (
    Choice,
    Choices,
    DecimalMark,
    TemperatureUnit,
    UnsettledError,
    column_names,
)
from data_sources.tables.dating import ORDER_NAMES
from data_sources.written_times import DateOrder
from greenhouse.files.table_readings import USUAL_DEVICE
from greenhouse.service.installation import View

TITLE = "How to read the files"
LABELS: dict[Choice, str] = {
    "timezone": "Time zone",
    "dates": "Order of dates",
    "decimal": "Decimal mark",
    "temperature_unit": "Temperatures in",
    "sheet": "Sheet",
    "encoding": "Text saved as",
    "columns": "What columns mean",
}
MARKS: dict[DecimalMark, str] = {"point": "Point, as in 23.5", "comma": "Comma, as in 23,5"}
ENCODINGS = {
    "cp1252": "Windows, Western European",
    "utf-16": "Unicode text (UTF-16)",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp932": "Windows, Japanese",
    "gbk": "Windows, Chinese",
}
UNITS: tuple[TemperatureUnit, ...] = ("C", "F")
FROM_THE_FILE = "As the file shows"


def ask_choices(view: View, expanded: bool) -> Choices:
    """Raises SourceError for a column's meaning that is not written as one."""
    with st.expander(TITLE, expanded=expanded):
        left, right = st.columns(2)
        device = left.text_input(
            "Device or camera", max_chars=60, placeholder=USUAL_DEVICE, key="import-device"
        )
        zone = right.selectbox(
            LABELS["timezone"],
            zone_names(),
            None,
            zone_words,
            placeholder=f"The file's, or {zone_words(view.settings.timezone)}",
            key="import-zone",
        )
        left, right = st.columns(2)
        dates: DateOrder | None = left.selectbox(
            LABELS["dates"],
            list(ORDER_NAMES),
            None,
            lambda order: ORDER_NAMES[order].capitalize(),
            placeholder=FROM_THE_FILE,
            key="import-dates",
        )
        decimal = right.selectbox(
            LABELS["decimal"],
            list(MARKS),
            None,
            MARKS.__getitem__,
            placeholder=FROM_THE_FILE,
            key="import-decimal",
        )
        left, right = st.columns(2)
        unit = left.selectbox(
            LABELS["temperature_unit"],
            UNITS,
            None,
            "°{}".format,
            placeholder=FROM_THE_FILE,
            key="import-unit",
        )
        encoding = right.selectbox(
            LABELS["encoding"],
            list(ENCODINGS),
            None,
            ENCODINGS.__getitem__,
            placeholder="UTF-8",
            key="import-encoding",
        )
        sheet = st.text_input(LABELS["sheet"], placeholder="The one with readings", key="import-sheet")
        columns = st.text_area(
            LABELS["columns"],
            placeholder="field1=temperature (°F)\nbattery=skip",
            help="One a line: a column's heading or number, an equals sign, and what it means.",
            key="import-columns",
        )
    return Choices(
        timezone=zone,
        device=device.strip() or None,
        dates=dates,
        decimal=decimal,
        temperature_unit=unit,
        sheet=sheet or None,
        encoding=encoding,
        columns=column_names(columns.splitlines()),
    )


def remedy(question: UnsettledError) -> str:
    """As Markdown."""
    typed = question.choice in ("sheet", "columns")
    examples = f" to {' or '.join(f'“{plain(answer)}”' for answer in question.answers)}" if typed else ""
    return f"Set **{LABELS[question.choice]}**{examples} above, and import again."
