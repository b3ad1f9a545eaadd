"""Seeded files of a greenhouse's history, laid out as the Firebase console and a logger save them."""

import json
import math
import random
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice

from data_sources.keys import PUSH_DIGITS, push_id

END = int(datetime(2025, 12, 31, tzinfo=UTC).timestamp())
RIG_ZONE = timezone(timedelta(hours=7))
RIG_TIME = "%Y-%m-%d_%H-%M"
LINK = "https://firebasestorage.googleapis.com/v0/b/demo.firebasestorage.app/o/photos%2F{}?alt=media"


def write_rig(path, days):
    """The stock rig overwrites its readings, so its history is four lists with a record each half hour."""
    chance = random.Random(1)

    def labelled(stamp, _):
        name = f"photo_{stamp}_brown_labeled.jpg"
        return {"filename": name, "labeled_photo_url": LINK.format(name)}

    def photo(field, value):
        return lambda stamp, _: {"filename": f"photo_{stamp}.jpg", field: value()}

    lists = {
        "brown_spots_percentage": photo("brown_percentage", lambda: 8 * chance.random()),
        "labeled_photos": labelled,
        "leaf_conditions": photo("predicted_condition", lambda: chance.choice(["healthy", "Early_blight"])),
        "next_photo_estimate": lambda _, time: {
            "next_estimated_time": _written(time + 1800, "%Y-%m-%d %H:%M:%S")
        },
    }
    node = _measured(END, chance) | {"timestamp": _written(END, RIG_TIME), "relays": {"Fan": "OFF"}}
    nodes = {name: _pushed(days, 1800, record, chance) for name, record in lists.items()}
    _write_tree(path, {"SensorsData": [("demoUid", node)]} | nodes)


def write_log(path, days):
    """A push list with eight sensors in a record every 3 minutes."""
    chance = random.Random(2)
    _write_tree(path, {"readings": _pushed(days, 180, lambda _, time: _measured(time, chance), chance)})


def write_table(path, days):
    """The same as CSV."""
    chance = random.Random(3)
    with path.open("w") as file:
        print("timestamp", *_measured(END, chance), sep=",", file=file)
        for time in range(END - 86400 * days, END, 180):
            print(_written(time, "%Y-%m-%d %H:%M"), *_measured(time, chance).values(), sep=",", file=file)


def _measured(time, chance):
    sun = math.sin(2 * math.pi * time / 86400)
    return {
        "temperature": round(25 + 6 * sun + chance.gauss(0, 0.4), 2),
        "humidity": round(70 - 15 * sun + chance.gauss(0, 1), 2),
        "moisture": chance.randint(40, 60),
        "waterlevel": round(chance.uniform(8, 24), 1),
        "wateranalog": chance.randint(30, 90),
        "natrium": chance.randint(100, 130),
        "phosphorus": chance.randint(55, 70),
        "kalium": 65535 if chance.random() < 0.01 else chance.randint(150, 190),
    }


def _written(time, form):
    return datetime.fromtimestamp(time, RIG_ZONE).strftime(form)


def _pushed(days, step, record, chance):
    for time in range(END - 86400 * days, END, step):
        stamp = _written(time, RIG_TIME)
        key = push_id(time + 5 * chance.random(), "".join(chance.choices(PUSH_DIGITS, k=12)))
        yield key, record(stamp, time) | {"timestamp": stamp}


def _write_tree(path, nodes):
    """Indented and in key order, as the console writes it, but a part at a time."""
    with path.open("w") as file:
        for opening, (name, records) in zip("{" + "," * len(nodes), nodes.items(), strict=False):
            file.write(f'{opening}\n  "{name}": ')
            rest, mark = iter(records), "{"
            while part := {key: dict(sorted(record.items())) for key, record in islice(rest, 5000)}:
                file.write(mark + json.dumps(part, indent=2)[1:-2].replace("\n", "\n  "))
                mark = ","
            file.write("\n  }")
        file.write("\n}")
