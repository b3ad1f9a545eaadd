"""Gathers a week into the report's template."""

from base64 import b64encode
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from dashboard.figures import air_figures, water_figures
from dashboard.report import sketch
from dashboard.report.sketch import Week
from dashboard.wording import day_name, growth_words, limits_words, moment, percent, zone_name
from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.links import rig_name
from greenhouse.alerting.records import alerts_between
from greenhouse.climate.pressure import outlook
from greenhouse.config.settings import Settings
from greenhouse.leaves.leaf_health import frames_on, leaf_health, typical_frame
from greenhouse.leaves.lesion_growth import COMPARED_DAYS, days_of, same_view, treatment_effects
from greenhouse.photos.pictures import Picture, list_pictures
from greenhouse.photos.storing import load_photo
from greenhouse.readings.cameras import list_cameras
from greenhouse.readings.devices import Device, list_devices
from greenhouse.readings.diary import entries
from greenhouse.readings.history import line, summary
from greenhouse.store import Store
from greenhouse.times import day_start, in_words
from greenhouse.water.summary import water_week
from inference import label_name

DAYS = 7
CHART_POINTS = 600


def report_name(last_day: date) -> str:
    return f"leafwatch-week-to-{last_day}.html"


def weekly_report(
    store: Store, settings: Settings, now: datetime, last_day: date | None = None, *, demo: bool = False
) -> str:
    """The seven days that end on `last_day`, which is today unless given."""
    zone = settings.zone
    last_day = last_day or now.astimezone(zone).date()
    start = day_start(last_day - timedelta(DAYS - 1), zone)
    end = min(now, day_start(last_day + timedelta(1), zone))
    week = Week(start, end, zone, entries(store, start, end)[::-1])
    check_alerts(store, settings, now)
    devices, cameras = list_devices(store, settings), list_cameras(store, settings)
    uploads = list_pictures(store, "upload", start=start, end=day_start(last_day + timedelta(1), zone))
    templates = Environment(
        loader=PackageLoader("dashboard", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return templates.get_template("report.html").render(
        title=f"{day_name(start)} to {day_name(last_day)} {last_day.year}",
        crop=settings.crop,
        zone=zone_name(zone),
        made=now,
        demo=demo,
        week=week,
        size=(sketch.WIDTH, sketch.HEIGHT),
        alerts=alerts_between(store, start, end),
        rigs=[
            _rig(store, device, settings.for_device(device.key), week)
            for device in devices
            if device.first_seen <= end
        ],
        cameras=[
            {
                "heading": f"Leaves: {each.name}" if len(cameras) > 1 else "Leaves",
                **_leaves(store, week, each.key),
            }
            for each in cameras
        ],
        uploads=[(each, _verdict(each)) for each in reversed(uploads)],
        moment=partial(moment, zone=zone),
        rig_name=partial(rig_name, devices=[*devices, *cameras]),
        in_words=in_words,
    )


def _rig(store: Store, device: Device, settings: Settings, week: Week) -> dict[str, Any]:
    month = outlook(store, device, settings, week.end)
    days = [day for day in month.days if day.day >= week.start.date()] if month else []
    water = water_figures(water_week(store, device, settings, week.end), device, settings)
    return {
        "name": device.name,
        "figures": (air_figures(days, settings) if days else []) + water,
        "pressures": month.pressures if month else [],
        "sensors": list(_sensors(store, device, settings, week)),
    }


def _sensors(store: Store, device: Device, settings: Settings, week: Week) -> Iterator[dict[str, Any]]:
    for channel in device.sensors:
        sensor = channel.sensor
        figures = summary(store, channel, week.start, week.end)
        yield {
            "name": sensor.name,
            "limits": limits_words(sensor, settings.limits(sensor), "Target"),
            "figures": figures
            and [sensor.format(each) for each in (figures.low, figures.mean, figures.high)],
            "path": figures and sketch.path(line(store, channel, week.start, week.end, CHART_POINTS), week),
        }


def _verdict(picture: Picture) -> str:
    label, source = picture.settled_label, "an agronomist" if picture.decision else "the model"
    return f"{label_name(label)}, says {source}." if label else "No sure diagnosis."


def _leaves(store: Store, week: Week, camera: str) -> dict[str, Any]:
    lesion = leaf_health(store, week.start - timedelta(COMPARED_DAYS), week.end, week.zone, camera).lesion
    diary = entries(store, week.start - timedelta(COMPARED_DAYS), week.end)
    first_day, last_day = week.start.date(), week.end.astimezone(week.zone).date()
    comparable = same_view(lesion, days_of("moved_camera", diary, week.zone), last_day)
    days = [spread for spread in comparable if spread.day >= first_day]
    photos = []
    for spread in days[:1] + days[1:][-1:]:
        frame = typical_frame(frames_on(store, spread.day, week.zone, camera))
        if frame and frame.photo and (jpeg := load_photo(store, frame.photo)):
            verdict = _verdict(frame)
            caption = f"{day_name(spread.day)}: lesions on {percent(spread.median)} of the leaf. {verdict}"
            photos.append({"data": b64encode(jpeg).decode(), "caption": caption})
    return {
        "days": [(day_name(spread.day), percent(spread.median)) for spread in days],
        "photos": photos,
        "treatments": [
            f"Sprayed {day_name(effect.day)}. {growth_words(effect)}"
            for effect in treatment_effects(lesion, diary, week.zone)
            if effect.day >= first_day
        ],
    }
