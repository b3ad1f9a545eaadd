"""What a column's heading says: its name, its unit, and whether it is a time, a device or the like."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple
from unicodedata import normalize

from data_sources.values import MAX_TEXT

Role = Literal["time", "device", "sensor", "value", "unit", "counter", "skip"]

_ROLES: dict[Role, str] = {
    "time": (
        r"(local|utc|unix|reading|sample|measurement|log)?(date|time|datetime|timestamp|stamp|epoch)"
        r"(local|utc|ms|s|gmt\d*|utc\d+)?|dateandtime|ts|day|hour|clock|(created|recorded|measured)(at)?"
        r"|last(changed|updated)|datum|zeit|uhrzeit|zeitstempel|tijd|fecha|hora|heure|tanggal|waktu|jam"
    ),
    "device": r"(device|node|rig|logger|station)(id|name)?|uid|greenhouse|location",
    "sensor": r"sensor(id|name|type)?|parameter|variable|metric|quantity|field|entityid|feed(id|name|key)?",
    "value": r"value|reading|state",
    "unit": r"units?|unitofmeasurement",
    "counter": r"(entry|row|record)?(id|no|nr|number|index)|row|record|unnamed\d+",
    "skip": r"skip",
}
_UNIT = re.compile(
    r"(?P<name>.+?)[\s,_]*(?:[(\[]\s*(?P<inside>[^()\[\]]*?)\s*[)\]]|(?P<after>°\s?\w|%\s?\w*))"
)


class Heading(NamedTuple):
    text: str
    name: str
    unit: str
    role: Role | None


@lru_cache(maxsize=4096)
def read_heading(text: str) -> Heading:
    plain = " ".join(normalize("NFKC", text[:MAX_TEXT].replace("º", "°")).split())
    # Such as a logger's "(S/N: 1039)".
    plain = re.sub(r"(?<=\S) ?\([^()]*: [^()]*\)$", "", plain)
    found = _UNIT.fullmatch(plain)
    name, unit = (found["name"], found["inside"] or found["after"] or "") if found else (plain, "")
    word = re.sub(r"[\W_]", "", name.lower())
    role = next((role for role, words in _ROLES.items() if re.fullmatch(words, word)), None)
    return Heading(text, name, unit, role if word else "counter")
