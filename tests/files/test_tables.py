import io
from datetime import date, datetime, time

import pytest
from openpyxl import Workbook

from data_sources.tables import files, table

MORNING, AFTERNOON = "2026-06-13T08:00:00+02:00", "2026-06-13T13:30:00+02:00"
EXPECTED = [
    (MORNING, "humidity", 60),
    (MORNING, "temperature", 23.5),
    (AFTERNOON, "humidity", 61.5),
    (AFTERNOON, "temperature", -2.5),
]
ROWS = "2026-06-13 08:00,23.5,60\n2026-06-13 13:30,-2.5,61.5\n"
SAME = {
    "clean": f"time,temperature,humidity\n{ROWS}",
    "european": "\ufeffDatum;Temp;Hum\r\n13.06.2026 08:00;23,5;60\r\n13.06.2026 13:30;-2,5;61,5\r\n;;\r\n",
    "title": f"Log\nSaved,2026-07-01\nSite,N\n\n,Air,\nTime, Temp (°C) , Humidity [%],\n\n{ROWS}Mean,9,60",
    "units row": "time\ttemp\thum\n\t°F\t%\n2026-06-13 08:00\t74.3\t60\n2026-06-13 13:30\t27.5\t61.5",
    "units in cells": "time,temp,hum\n2026-06-13 08:00,74.3°F,60 %\n2026-06-13 13:30,\u22122.5 ℃,61.5%",
    "american": 'Date,Time,Temp °F,Hum\n6/13/2026,8:00 AM,74.3,60\n"6/13/2026",1:30:00 pm,27.5,61.5',
    "month names": 'when,temp,hum\n13-Jun-26 08:00,23.5,60\n"June 13, 2026 1:30 PM",-2.5,61.5',
    "no zeros": "time,temp,hum\n2026/6/13 8:0:0,23.5,60\nSat Jun 13 13:30:00 2026,-2.5,61.5",
    "epochs": "#,ts,temp,hum\n1,1781330400,23.5,60\n2,1781350200000,-2.5,61.5",
    "day numbers": "time,temp,hum\n46186.333333333,23.5,60\n46186.5625,-2.5,61.5",
    "offsets": ",temp,hum\n2026-06-13T11:30:00.250Z,-2.5,61.5\n2026-06-13 08:00:00 CEST,23.5,60",
    "joined": "time,temp,hum,x\n2026-06-13_08-00,23.5,60,dry\ntime,temp,hum,x\n2026-06-13_13-30,-2.5,61.5",
    "typed": "time,Node,Air Temp,RH\n2026-06-13 08:00,north,23.5,60\n2026-06-13 13:30,NORTH.,-2.5,61.5",
    "logger": (
        '"Time, GMT+02:00","Temp, °F (S/N: 1)",temp_c,"RH, % (S/N: 1)"\n'
        "13/06/2026 08h00,74.3,23.5,60\nSat Jun 13 2026 11:30:00 GMT+0000 (UTC),27.5,-2.5,61.5"
    ),
    "long": (
        "sep=;\ntime;sensor;value;unit\n2026-06-13 08:00;temp;74,3;°F\n2026-06-13 08:00;hum;60;%\n"
        "2026-06-13 13:30;temp;-2,5;°C\n2026-06-13 13:30;hum;61,5;%"
    ),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_reads_as_the_clean_one(bring, stored, form):
    bring(SAME[form])
    assert stored("time", "sensor", "value") == EXPECTED
    assert len(set(stored("device"))) == 1


def test_only_the_airs_own_temperature_is_held_against_its_limits(bring, stored):
    bring("time,Temp 1,Temp 2,temp_max,Water temp (°C),Light (klx),pH,Pump\n2026-06-13,20,21,30,15,2,6.5,1")
    assert dict(stored("sensor", "value")) == {
        "temperature": 20,
        "temperature_2": 21,
        "temp_max": 30,
        "Water temp (°C)": 15,
        "illuminance": 2000,
        "pH": 6.5,
        "Pump": 1,
    }


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["D"]:
            cell.number_format = "0.0%"
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_workbook_gives_its_dates_and_percentages_and_asks_between_sheets(bring, stored):
    day = date(2026, 6, 13)
    june = [
        ["Log"],
        [],
        ["Date", "Time", "Temp", "Hum"],
        [day, time(8), 23.5, 0.6],
        [day, time(13, 30), "-2,5", 0.615],
    ]
    july = [["Time", "Temp"], [datetime(2026, 7, 1, 8), 20]]  # noqa: DTZ001
    both = workbook(Notes=[["Read", "me"], ["and", "this"]], June=june, July=july)
    assert "--sheet June or --sheet July" in bring(both, name="log.xlsx", status=1)
    bring(both, "--sheet", "June", name="log.xlsx")
    assert stored("time", "sensor", "value") == EXPECTED
    bring(both, "--sheet", "July", name="log.xlsx")
    assert len(stored("time")) == 5


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("time,temp\n01/02/2026 08:00,20", ["--dates", "mdy"], ("2026-01-02", "temperature", 20)),
        ("time,temp\n26-06-13 08:00,20", ["--dates", "ymd"], ("2026-06-13", "temperature", 20)),
        ("time;co2\n2026-06-13 08:00;1.234", ["--decimal", "comma"], ("2026-06-13", "co2", 1234)),
        ('time,co2\n2026-06-13 08:00,"1,234"', ["--decimal", "point"], ("2026-06-13", "co2", 1234)),
        ("time,temp\n2026-06-13 08:00,68", ["--temperature-unit", "F"], ("2026-06-13", "temperature", 20)),
        (
            "time,hum\n2026-06-13 08:00,0.6",
            ["--column", "hum=hum (fraction)"],
            ("2026-06-13", "humidity", 60),
        ),
        (
            "time,value\n2026-06-13 08:00,20",
            ["--column", "value=temperature"],
            ("2026-06-13", "temperature", 20),
        ),
        ("time,temp,temp\n2026-06-13 08:00,20,9", ["--column", "3=skip"], ("2026-06-13", "temperature", 20)),
        (
            b"time,temp \xb0F\n2026-06-13 08:00,68",
            ["--encoding", "cp1252"],
            ("2026-06-13", "temperature", 20),
        ),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option_that_settles_it(
    bring, stored, content, options, expected
):
    message = bring(content, status=1)
    assert all(option in message for option in options)
    assert stored("time") == []
    bring(content, *options)
    assert [(time[:10], *rest) for time, *rest in stored("time", "sensor", "value")] == [expected]


@pytest.mark.parametrize(
    ("times", "first"),
    [
        (["01/06/2026 08:00", "13/06/2026 08:00"], "2026-06-01"),
        (["01/06/2026 08:00", "01/13/2026 08:00"], "2026-01-06"),
        (["01/06/2026 23:00", "02/06/2026 01:00"], "2026-06-01"),
        (["01/06/2026 23:00", "01/07/2026 01:00"], "2026-01-06"),
    ],
)
def test_the_data_settles_day_against_month(bring, stored, times, first):
    bring("time,temp\n" + "".join(f"{time},20\n" for time in times))
    assert stored("time")[0][:10] == first


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("clocks", [["02:00", "02:00"], ["02:10", "02:50", "02:05", "02:45"]])
def test_the_repeated_hour_keeps_both_runs_in_order(bring, stored, clocks, step):
    rows = [f"2026-10-25 {clock},{value}\n" for value, clock in enumerate(["01:00", *clocks, "03:00"])]
    bring("time,temp\n" + "".join(rows[::step]))
    assert stored("value") == list(range(len(rows)))


def test_midnight_and_noon_on_a_twelve_hour_clock(bring, stored):
    bring("date,time,temp\n2026-06-13,12:05 AM,1\n2026-06-13,12:05 PM,2")
    assert [time[11:16] for time in stored("time")] == ["00:05", "12:05"]


@pytest.mark.parametrize("head", ['"Date Time, GMT+07:00",temp', "Time zone: Asia/Bangkok\ntime,temp"])
def test_a_zone_that_the_file_names_outranks_the_greenhouses(leafwatch, bring, stored, tmp_path, head):
    bring("time,hum\n2026-06-14 08:00,60")
    (tmp_path / "zoned.csv").write_text(f"{head}\n2026-06-13 13:00,20")
    leafwatch("import", tmp_path / "zoned.csv")
    assert stored("time")[0] == MORNING


def test_a_probe_that_never_answered_is_no_frost(bring, stored):
    bring("time,temp,hum\n2026-06-13 08:00,0,0\n2026-06-13 09:00,0,90")
    assert stored("value") == [None, None, 90, 0]


def test_faults_are_kept_and_all_that_is_skipped_is_named(bring, stored):
    said = bring(
        "time,temp,fan,Soil moisture (V),note\n"
        "2026-06-13 08:00,22,on,1.5,watered\n2026-06-13 08:01,85,OFF\n2026-06-13 08:02,nan\n"
        "2026-06-13 08:03,about 23\n2026-06-13 08:00,25\n2026-06-13 08:04,23,5,on,1,5\n"
        "2099-01-01 00:00,20\n2000-01-01 00:00,20\n2026-03-29 02:30,20\nTotal,99\n2026-06-13 08:05,21"
    )
    assert stored("sensor", "value") == [
        ("Soil moisture (V)", 1.5),
        ("fan", 1),
        ("temperature", 22),
        ("fan", 0),
        ("temperature", None),
        ("temperature", None),
        ("temperature", 21),
    ]
    for words in (
        "Added 7 readings (2 sensor faults)",
        'of text: "note"',
        '"about 23" on line 5',
        "twice with different values",
        "more cells than headings",
        "in the future",
        "before 2010",
        "leaves out in spring",
        '"Total" on line 11',
    ):
        assert words in said


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("time,temp\n", "no row of headings with dated rows"),
        (ROWS, "no row of headings with dated rows"),
        ("time,temp\n2026-06-13 08:00,23,5", "decimal commas between commas"),
        ("time,note\n2026-06-13 08:00,dry", "no readings"),
        ("time,temp\n13/06/2026,20\n06/14/2026,20", "other way round"),
        ("time,temp\n2026-12-06,20\n13/06/2026,20", "swapped"),
        ("date,time,temp\n2026-06-13,0.333,20", "not a time"),
        ("time,temp\n2026-06-13 08:00 PDT,20", "--timezone"),
        ("time,temp\n39000,20\n45000,20", "counts up"),
        (f"time,temp,hum\n{ROWS}time,hum,temp\n{ROWS}", "Line 4 starts a table"),
        (f'time,temp,hum\n2026-06-13 07:00,20,"60\n{ROWS}', "Line 2 has a quote"),
        (b"PK\x03\x04 cut short", "not a whole Excel workbook"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        ("time,temp,hum\n" + ROWS * 20, "million cells"),
        (" " * 2001, "is over"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_file_gets_its_cause_and_stores_nothing(bring, stored, monkeypatch, content, cause):
    monkeypatch.setattr(files, "MAX_TABLE_BYTES", 2000)
    monkeypatch.setattr(table, "MAX_CELLS", 100)
    (message,) = bring(content, status=1).splitlines()
    assert cause in message
    assert stored("time") == []


def test_a_column_that_is_not_there_is_named_and_nothing_is_stored(bring, stored):
    said = bring(SAME["clean"], "--column", "temprature=skip", status=1)
    assert 'No column is called "temprature"' in said
    assert stored("time") == []
    bring(SAME["long"], "--column", "hum=skip")
    assert set(stored("sensor")) == {"temperature"}


@pytest.mark.parametrize("encoding", ["cp9999", "hex"])
def test_an_unknown_encoding_is_a_wrong_call(bring, encoding):
    assert "is not an encoding" in bring(SAME["clean"], "--encoding", encoding, status=2)
