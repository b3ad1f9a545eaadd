from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from data_sources.source import SourceError
from data_sources.tables.choices import Choices, UnsettledError
from data_sources.tables.dating import date_rows
from data_sources.tables.numbers import read_number, value_of
from data_sources.tables.remarks import Remarks
from data_sources.tables.table import read_table
from greenhouse.config.settings import Settings
from greenhouse.files.table_readings import read_series

NOW = int(datetime(2040, 1, 1, tzinfo=UTC).timestamp())
FORMS = [
    "%d/%m/%Y %H:%M",
    "%m/%d/%Y %I:%M %p",
    "%d.%m.%y %H:%M",
    "%y-%m-%d %H:%M",
    "%a %d %b %Y %H.%M",
    "%Y%m%d%H%M",
]
PIECES = [
    *(
        "time",
        "date",
        "temp",
        "hum",
        "fan",
        "device",
        "sensor",
        "value",
        "unit",
        "°F",
        "on",
        "nan",
        "",
        "\0",
        '"',
    ),
    *("2026-06-13", "01/02/03", "08:00", "24:00", "0000-00-00", "9999-12-31 24:00", "2026-06-13 08:00+19:59"),
    *("1.234", "1,5", "1e999", "1e308 °F", "0", "45000", "1780000000", "²", "٣"),
]


@given(
    st.decimals(-(10**7), 10**7, places=3),
    st.integers(0, 4),
    st.sampled_from(["", ",", "\xa0", "'"]),
    st.booleans(),
)
def test_a_number_reads_back_or_waits_for_its_mark(number, places, grouping, comma):
    text = f"{number:,.{places}f}".replace(",", grouping)
    written = read_number(text.translate(str.maketrans(".,", ",.")) if comma else text)
    exact = float(f"{number:.{places}f}")
    assert value_of(written, "comma" if comma else "point") == exact
    assert value_of(written, None) in (exact, None)


@given(
    st.integers(0, 12 * 365 * 24).map(
        lambda hours: datetime(2012, 1, 1, tzinfo=UTC) + timedelta(hours=hours)
    ),
    st.sampled_from([20, 60, 1440, 31 * 1440]),
    st.integers(1, 60),
    st.sampled_from(FORMS),
)
def test_times_read_back_or_are_asked_about(start, minutes, rows, form):
    zone = ZoneInfo("Asia/Kolkata")
    times = [start + timedelta(minutes=minutes * row) for row in range(rows)]
    texts = [time.astimezone(zone).strftime(form) for time in times]
    with suppress(UnsettledError):
        read = date_rows(texts, [0] * rows, zone=zone, order=None, now=NOW, remarks=Remarks(), skip=print)
        assert read == [time.timestamp() for time in times]


@given(
    st.lists(st.sampled_from(PIECES[:9]), max_size=3),
    st.lists(st.lists(st.sampled_from(PIECES), max_size=4), max_size=6),
    st.sampled_from(",;\t"),
)
def test_any_table_is_read_or_refused(headings, rows, separator):
    lines = [["time", *headings], *(["2026-06-13", *row[1:]] for row in rows[:2]), *rows]
    with suppress(SourceError):
        table = read_table("\n".join(map(separator.join, lines)).encode(), Choices(), Remarks())
        for series in read_series(table, Choices(), Settings(), NOW, Remarks()):
            assert all(value is None or abs(value) < float("inf") for value in series.values)
