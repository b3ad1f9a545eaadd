"""Files into SQLite and out again with pandas, under the store's unique keys: JOB FILE DATABASE."""

import json
import sqlite3
import sys

import pandas as pd

ZONE = "Asia/Jakarta"
RIG_TIME = "%Y-%m-%d_%H-%M"
TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS readings (
    device TEXT, sensor TEXT, time INTEGER, value REAL, PRIMARY KEY (device, sensor, time)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS frames (
    device TEXT, time INTEGER, filename TEXT, brown_percentage REAL, predicted_condition TEXT,
    labeled_photo_url TEXT, PRIMARY KEY (device, time)
);
"""


def seconds(stamps, form):
    return pd.to_datetime(stamps, format=form).dt.tz_localize(ZONE).dt.as_unit("s").astype("int64")


def add_readings(wide, form, database):
    wide["time"] = seconds(wide.pop("timestamp"), form)
    long = wide.drop_duplicates("time").melt("time", var_name="sensor").assign(device="rig")
    long.to_sql("readings", database, if_exists="append", index=False, chunksize=50_000)


def rig(path, database):
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        tree = json.load(file)
    add_readings(pd.DataFrame(tree["SensorsData"].values()).drop(columns="relays"), RIG_TIME, database)
    frames = pd.DataFrame(tree["brown_spots_percentage"].values())
    for name in ("leaf_conditions", "labeled_photos"):
        frames = frames.merge(
            pd.DataFrame(tree[name].values()).drop(columns="filename"), "outer", "timestamp"
        )
    frames["time"] = seconds(frames.pop("timestamp"), RIG_TIME)
    frames.drop_duplicates("time").assign(device="camera").to_sql(
        "frames", database, if_exists="append", index=False
    )


def log(path, database):
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        add_readings(pd.DataFrame(json.load(file)["readings"].values()), RIG_TIME, database)


def table(path, database):
    add_readings(pd.read_csv(path), "%Y-%m-%d %H:%M", database)


def export(path, database):
    rows = pd.read_sql("SELECT time, device, sensor, value FROM readings ORDER BY 1, 2, 3", database)
    codes, times = pd.factorize(rows["time"])
    rows["time"] = (
        pd.to_datetime(times, unit="s", utc=True).tz_convert(ZONE).map(pd.Timestamp.isoformat)[codes]
    )
    rows.to_csv(path, index=False)


if __name__ == "__main__":
    job, path, database_path = sys.argv[1:]
    with sqlite3.connect(database_path) as connection:
        connection.executescript(TABLES)
        {"rig": rig, "log": log, "table": table, "export": export}[job](path, connection)
