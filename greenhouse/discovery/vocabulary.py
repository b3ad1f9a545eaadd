"""The words that people build field names from. The sensors' own names are in the sensor table."""

import re
import unicodedata
from functools import lru_cache

from greenhouse.config.sensors import SENSORS

_PLAIN_LETTERS = str.maketrans("Đđıłß", "Ddils")


def fold(text: str) -> str:
    """Without accents."""
    letters = unicodedata.normalize("NFKD", text)
    return "".join(each for each in letters if unicodedata.category(each)[0] != "M").translate(_PLAIN_LETTERS)


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


# A PLANTESA's `waterlevel` is a distance. On any other rig it may as well be a depth or a percentage.
QUANTITIES = {
    fold(name): sensor.key
    for sensor in SENSORS.values()
    if sensor.kind == "sensor" and sensor.key not in ("reservoir_distance", "buffer_tank")
    for name in (sensor.key, *sensor.aliases)
    if name != "soil"
}
SOIL = _words(
    "soil ground substrate tanah suelo tierra solo terreno suolo sol boden erde bodem toprak dat gleby "
    "почва почвы 土壤 土壌 토양 ดิน"
)
AIR = _words(
    "air udara aire ar aria luft lucht hava khong khi ambient ambiente room ruang ruangan indoor inside "
    "interior innen relative relativa rel greenhouse env environment воздуха 空气 อากาศ"
)
# With one of these, a temperature is not that of the greenhouse's air.
ELSEWHERE = _words(
    "water agua eau wasser acqua nuoc tank reservoir nutrient nutrisi larutan leaf daun hoja outdoor "
    "outside out external ext exterior externa luar aussen weather cpu chip board core mcu esp heat index "
    "dew feels absolute abs avg average mean daily hourly delta diff change error voltage volt mv"
)
LIGHT = _words(
    "light lights ldr brightness luminosity luminosidad luminosidade luz lumiere licht cahaya illumination "
    "luminance 光照 照度"
)
LAMP = _words("lamp lamps led growlight grow lampu lampara lampada lampe bulb foco den")
FAN = _words("fan fans kipas ventilador ventilateur ventola lufter quat 风扇")
_OTHER_RELAYS = _words(
    "relay relays rele relais switch switches actuator actuators output outputs pump pumps pompa bomba "
    "pompe pumpe bom motor valve valves valvula solenoid heater pemanas calefactor heizung mist mister fog "
    "fogger humidifier sprinkler irrigation riego vent cooler aerator buzzer 水泵"
)
RELAY = LAMP | FAN | _OTHER_RELAYS
# Measurements that the sensor table lacks, which are kept under their own names.
OTHER_MEASUREMENTS = _words(
    "ph ec tds pressure presion pressao tekanan druck rain rainfall hujan lluvia wind level nivel distance "
    "jarak distancia flow battery voltage gas tvoc voc uv par ppfd vpd turbidity weight oxygen ammonia"
)
DATA = _words(
    "data datos dados daten donnees sensor sensors sensores sensori sensoren capteur capteurs reading "
    "readings lectura lecturas leitura leituras measurement measurements mediciones messwerte mesures "
    "telemetry monitor monitoring"
)
# These say nothing of what was measured.
FILLER = DATA | _words(
    "value values val v valor nilai wert valeur state status estado is on latest last current now live "
    "realtime real actual atual aktuell terkini history historial historico histori historique verlauf "
    "riwayat log logs record records graph chart list de del do da di du la the of in deg degree degrees "
    "float int string json intensity intensitas"
)
UNITS = _words(
    "c f celsius celcius centigrade fahrenheit farenheit kelvin pct percent percentage persen cm mm klx "
    "klux ppm ppb mg kg"
)
STATE = _words("state status estado on")
RAW = _words("raw adc analog analogue")
# Nothing under a node with one of these in its name was measured.
SETTINGS = _words(
    "setting settings config configs configuration configuracion configuracao pengaturan einstellungen "
    "ajustes setpoint setpoints threshold thresholds treshold thresh target targets limit limits batas "
    "ambang umbral umbrales limite limites consigna consigne seuil soll sollwert grenzwert desired ideal "
    "optimal optimum calibration schedule schedules jadwal horario preferences preset presets recipe "
    "recipes profile profiles alert alerts alarm alarms notification notifications forecast prediction "
    "predictions wifi command commands cmd parameters params stats statistics summary"
)
# These make a setting of one field, or of a node whose name says no more.
BOUNDS = _words(
    "set sp min max minimum maximum minima maxima minimo maximo low high lower upper offset hysteresis "
    "duration interval delay timer mode auto automatic manual override enable enabled pin gpio default "
    "range"
)
# Numbers under these are what was asked for. Switches there are often all that a rig says of its relays.
CONTROL = _words("control controls controller kontrol controle steuerung")
TIME = _words(
    "time timestamp stamp ts date datetime day hour epoch unix waktu tanggal jam fecha hora tiempo zeit "
    "datum uhrzeit heure horodatage ora thoigian created updated update seen recorded sync at 时间 日期"
)
TIME_PARTS = ("year", "month", "day", "hour", "minute", "second")
BOOKKEEPING = TIME | _words(
    "id uid uuid key no seq sequence count counter uptime millis ms version firmware fw heap ip mac port "
    "lat latitude lng lon longitude online connected active ok valid admin heartbeat year month minute "
    "second age phone name unit reset restart"
)
DEVICE = _words("device node board esp station dispositivo perangkat")
SITES = _words("sensor indoor inside outdoor outside greenhouse room")
COLLECTIONS = _words(
    "devices nodes boards stations users greenhouses rooms zones farms dispositivos perangkat gerate"
)

_KNOWN = (
    frozenset(QUANTITIES)
    .union(
        SOIL,
        AIR,
        ELSEWHERE,
        LIGHT,
        RELAY,
        OTHER_MEASUREMENTS,
        FILLER,
        UNITS,
        RAW,
        SETTINGS,
        BOUNDS,
        BOOKKEEPING,
    )
    .union(DEVICE, COLLECTIONS)
)
_CHIP = re.compile(
    r"(?<![a-z])(dht|bme|bmp|sht|aht|htu|bh|mq|scd|mh-?z|tsl|veml|ccs|sgp|lm|am|ds18b)[-_ ]?(\d{2,4})|"
    r"(?<![a-z])(dht)"
)
# Written as two words in their own language.
_PAIRS = {("co", "2"): "co2", ("nhiet", "do"): "nhietdo", ("do", "am"): "doam", ("thoi", "gian"): "thoigian"}
_PAIRS[("carbon", "dioxide")] = "carbondioxide"


def is_chip(word: str) -> bool:
    """A part number, such as dht22."""
    return bool(_CHIP.fullmatch(word))


def is_known(word: str) -> bool:
    return word in _KNOWN or is_chip(word)


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """The words of soilMoisture, SOIL_MOISTURE and soilmoisture are the same."""
    humps = r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
    spaced = re.sub(humps, " ", fold(name[:200])).lower()
    chips = ["".join(found) for found in _CHIP.findall(spaced)]
    words: list[str] = []
    for word in re.findall(r"\d+|[^\W\d_]+", _CHIP.sub(" ", spaced)):
        if words and (words[-1], word) in _PAIRS:
            words[-1] = _PAIRS[words[-1], word]
        else:
            words += _split(word) or [word]
    return (*chips, *words)


@lru_cache(maxsize=4096)
def _split(word: str) -> tuple[str, ...] | None:
    """Into known words, if it is made of nothing else."""
    if word in _KNOWN:
        return (word,)
    shortest = 3 if word.isascii() else 1
    for cut in range(len(word) - 1, shortest - 1, -1):
        rest = word[cut:]
        may_follow = len(rest) >= shortest or rest in ("c", "f", "ph", "id")
        if word[:cut] in _KNOWN and may_follow and (parts := _split(rest)):
            return (word[:cut], *parts)
    return None
