"""Adds a surveyed database to the installation, and takes one out."""

from pathlib import Path
from typing import Any

from greenhouse.config.settings import DeviceSettings, Firebase, Settings, load_settings, update_settings
from greenhouse.connections.opening import key_document, key_path, settings_for
from greenhouse.connections.survey import Survey, survey
from greenhouse.errors import LeafwatchError
from greenhouse.intake.corrections import follow_settings
from greenhouse.intake.photo_fetching import forget_misses
from greenhouse.intake.samples import Origin
from greenhouse.readings.source_health import forget_others
from greenhouse.store import Store


def with_zones(
    settings: Settings, firebase: Firebase, timezone: str | None, rig_timezone: str | None = None
) -> tuple[Firebase, dict[str, Any]]:
    """The connection, and the settings to change. The first database's zones are the greenhouse's."""
    if settings.firebase is None or settings.firebase.url == firebase.url:
        given = {"timezone": timezone, "rig_timezone": rig_timezone}
        if timezone or rig_timezone:
            firebase = firebase.model_copy(update={"rig_timezone": None})
        return firebase, {name: zone for name, zone in given.items() if zone}
    return firebase.model_copy(update={"rig_timezone": rig_timezone or timezone or firebase.rig_timezone}), {}


def propose(
    home: Path,
    settings: Settings,
    firebase: Firebase,
    now: int,
    *,
    timezone: str | None = None,
    rig_timezone: str | None = None,
    key: str | None = None,
) -> Survey:
    """Looks at the database as it would be read with these zones. Saves nothing."""
    first = settings.firebase is None or settings.firebase.url == firebase.url
    named = rig_timezone or firebase.rig_timezone or (first and settings.rig_timezone)
    firebase, changes = with_zones(settings, firebase, timezone, rig_timezone)
    return survey(home, firebase, settings.model_copy(update=changes), now, key, find_zone=not named)


def save_connection(
    store: Store,
    home: Path,
    found: Survey,
    now: int,
    *,
    timezone: str | None = None,
    rig_timezone: str | None = None,
    key: str | None = None,
) -> int:
    """`key` is the text of a key that has no file here yet. Returns the stored records that have moved."""
    before = load_settings(home)
    firebase, changes = with_zones(before, found.firebase, timezone, rig_timezone or found.rig_timezone)
    if key:
        firebase = firebase.model_copy(update={"credentials": key_path(home, firebase.url)})
        key_document(home, firebase.url).write(key)
    if timezone and "timezone" not in changes:
        keys = [*(device.key for device in found.devices), *found.mapping.layout.cameras]
        zone = {"timezone": None if timezone == before.timezone else timezone}
        own = before.devices | {each: before.device(each).model_copy(update=zone) for each in keys}
        changes["devices"] = {key: each for key, each in own.items() if each != DeviceSettings()} or None
    found.mapping.save()
    connections = {each.url: each for each in before.connections} | {firebase.url: firebase}
    settings = update_settings(home, **changes, **_as_settings(list(connections.values())))
    if firebase not in before.connections:
        forget_misses(store)
    origin = Origin.of(firebase.url, found.mapping.layout, settings_for(firebase, settings))
    return follow_settings(store, origin, now)


def disconnect(store: Store, home: Path, url: str) -> None:
    """Its history and its mapping stay. A key that was saved for it is deleted."""
    connections = load_settings(home).connections
    kept = [each for each in connections if each.url != url]
    if kept == connections:
        raise LeafwatchError(f"{url} is not connected; the Settings page lists those that are.")
    update_settings(home, **_as_settings(kept))
    forget_others(store, [each.url for each in kept])
    if all(each.credentials != key_path(home, url) for each in kept):
        key_document(home, url).write(None)


def _as_settings(connections: list[Firebase]) -> dict[str, Any]:
    return {"firebase": connections[0] if connections else None, "more_firebase": connections[1:] or None}
