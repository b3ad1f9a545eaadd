"""A case as one HTML file that needs nothing else, to send to an adviser."""

import base64
from collections.abc import Iterable

from jinja2 import Environment, PackageLoader

from dashboard.wording import chance, moment, percent, rig_label_name
from greenhouse.config.settings import Settings
from greenhouse.photos import storing
from greenhouse.photos.pictures import Picture, load_observation
from greenhouse.review.background import CLIMATE_DAYS, climate_before, earlier_views
from greenhouse.review.queue import Case, extent, get_case, pictures_of
from greenhouse.store import Store
from inference import Observation, label_name, open_photo, outlined

_TEMPLATES = Environment(loader=PackageLoader("dashboard", "assets"), autoescape=True)


def case_file(store: Store, case_id: int, settings: Settings) -> str:
    case, span = get_case(store, case_id), extent(store, case_id)
    lead, zone = case.lead, settings.zone
    ends = [*pictures_of(store, case_id, limit=1), *pictures_of(store, case_id, skip=span.count - 1)]
    others = {frame.id: frame for frame in (*ends, *earlier_views(store, lead)) if frame.id != lead.id}
    facts = {
        "Taken": f"{lead.time.astimezone(zone):%Y-%m-%d %H:%M %Z}",
        "Plant or row": lead.plant,
        "The grower's note": lead.note,
        "Frames alike": span.count > 1
        and f"{span.count:,}, from {moment(span.first, zone)} to {moment(span.last, zone)}",
        "Lesions": lead.measurable and f"{percent(case.diagnosis.lesion_percent)} of the leaf, by the model",
        "The rig's hint": not case.blind and lead.rig_label and rig_label_name(lead.rig_label),
    }
    guesses = () if case.blind else case.diagnosis.top or ()
    return _TEMPLATES.get_template("case.html").render(
        case=case,
        facts={name: fact for name, fact in facts.items() if fact},
        guesses=[(label_name(guess.label), chance(guess.probability)) for guess in guesses],
        climate=climate_lines(store, case, settings),
        climate_days=CLIMATE_DAYS,
        photos=[
            *_embedded(store, lead, "As it was taken", outlines=True),
            *(each for f in others.values() for each in _embedded(store, f, moment(f.time, zone))),
        ],
    )


def climate_lines(store: Store, case: Case, settings: Settings) -> list[tuple[str, str]]:
    return [
        (
            sensor.name,
            f"{sensor.format(f.mean)} on average, {sensor.format(f.low)} to {sensor.format(f.high)}",
        )
        for sensor, f in climate_before(store, case.lead, settings)
    ]


def _embedded(
    store: Store, picture: Picture, caption: str, outlines: bool = False
) -> Iterable[tuple[str, str]]:
    jpeg = storing.load_photo(store, picture.photo or "")
    if jpeg is None:
        return
    yield caption, base64.b64encode(jpeg).decode()
    if outlines and picture.measurable and (seen := load_observation(store, picture.id)):
        drawn = outlined(open_photo(jpeg), Observation.from_bytes(seen))
        yield "With the model's outlines", base64.b64encode(storing.encode(drawn)).decode()
