"""Brings the stored alerts up to date. Safe to call at any time, and cheap when nothing is new."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from greenhouse.alerting.evidence import Evidence
from greenhouse.alerting.findings import Finding, dismissed, times_raised
from greenhouse.alerting.ledger import Ledger
from greenhouse.alerting.records import alerts_between, open_alerts
from greenhouse.alerting.rules import bands, camera, leaves, probes, water
from greenhouse.config.settings import Settings
from greenhouse.photos.pictures import PICTURES, frame_figures, picture_from
from greenhouse.readings.cameras import list_cameras
from greenhouse.readings.devices import Device, list_devices
from greenhouse.readings.diary import entries
from greenhouse.readings.source_health import catching_up
from greenhouse.store import Store
from greenhouse.store.care_schema import alert_checks
from greenhouse.store.review_schema import cases, decisions
from greenhouse.store.schema import pictures
from greenhouse.store.statements import insert
from greenhouse.times import DAY, in_words, to_seconds

# A cause comes before what it accounts for.
DEVICE_RULES = (
    probes.silent_rig,
    water.buffer_pump,
    water.reservoir_low,
    water.missed_watering,
    probes.failed_probes,
    bands.out_of_band,
)
# How far back a device's first check goes, and the preview of a limit.
HISTORY_DAYS = 30
FRAME_DAYS = 14
# Stands in for a device in what a person has confirmed, which may come from any photo.
REVIEW = "review"


def check_alerts(store: Store, settings: Settings, now: datetime) -> None:
    with store.read() as connection:
        checks = {row.device: row for row in connection.execute(alert_checks.select())}
    for device in list_devices(store, settings):
        _check_device(store, device, settings.for_device(device.key), now, checks.get(device.key))

    confirmed = _confirmed(store, now)
    found = {REVIEW: (to_seconds(now), confirmed), **_camera_findings(store, settings, now, confirmed)}
    for name, (last_seen, findings) in found.items():
        check, fingerprint = checks.get(name), _fingerprint(findings)
        if check is None or check.fingerprint != fingerprint:
            _enter(store, name, findings, check, last_seen, fingerprint, now)


def preview(store: Store, device: Device, settings: Settings, sensor: str, now: datetime) -> tuple[int, int]:
    """How many alerts a sensor's limits in these settings would have raised, and over how many days."""
    last = to_seconds(device.last_seen)
    evidence = Evidence(
        store, device, settings.for_device(device.key), last - (HISTORY_DAYS - 1) * DAY, to_seconds(now)
    )
    findings = bands.band_findings(evidence, device.channels[sensor])
    days = min(HISTORY_DAYS, max(1, round((last - to_seconds(device.first_seen)) / DAY)))
    return sum(times_raised(finding.changes) for finding in findings), days


def _check_device(store: Store, device: Device, settings: Settings, now: datetime, check: Any) -> None:
    silence = now - device.last_seen
    # Time alone changes nothing for a live rig, and for a silent one only the words.
    overdue = in_words(silence) if silence.total_seconds() > probes.SILENT_AFTER else None
    fingerprint = _fingerprint(device, overdue, settings.model_dump_json())
    if check and check.fingerprint == fingerprint:
        return
    last = to_seconds(device.last_seen)
    since = max(min(check.read_until, last) if check else 0, last - HISTORY_DAYS * DAY)
    evidence = Evidence(store, device, settings, since, to_seconds(now))
    findings = [finding for rule in DEVICE_RULES for finding in rule(evidence)]
    _enter(store, device.key, findings, check, last, fingerprint, now)


def _enter(
    store: Store,
    name: str,
    findings: Sequence[Finding],
    check: Any,
    last: int,
    fingerprint: str,
    now: datetime,
) -> None:
    first_checked = min(check.first_checked, to_seconds(now)) if check else to_seconds(now)
    # A device that was never seen alive is an archive, and nobody should be woken for it.
    archive = last < first_checked - camera.SILENT_AFTER
    with store.write() as connection:
        if not _advance(
            connection, name, check, first_checked=first_checked, read_until=last, fingerprint=fingerprint
        ):
            return
        ledger = Ledger(connection, name, "unsaid" if archive else "waiting")
        if not archive:
            ledger.revive()
        for finding in findings:
            ledger.enter(finding, check.read_until if check else 0, to_seconds(now))


def _advance(connection: sa.Connection, name: str, check: Any, **values: Any) -> bool:
    """False if someone else has checked meanwhile, since these findings may then be the older ones."""
    if check is None:
        claim = insert(connection, alert_checks).values(device=name, **values).on_conflict_do_nothing()
    else:
        claim = alert_checks.update().filter_by(device=name, fingerprint=check.fingerprint).values(values)
    return connection.scalar(claim.returning(alert_checks.c.device)) is not None


def _confirmed(store: Store, now: datetime) -> list[Finding]:
    query = PICTURES.where(
        pictures.c.kind.in_(("frame", "upload")),
        pictures.c.time >= to_seconds(now) - HISTORY_DAYS * DAY,
        decisions.c.label.is_not(None),
    )
    with store.read() as connection:
        newest = query.with_only_columns(sa.func.max(pictures.c.id)).group_by(cases.c.id).correlate(None)
        rows = connection.execute(PICTURES.where(pictures.c.id.in_(newest)).order_by(decisions.c.id.desc()))
        findings = list(leaves.confirmed([picture_from(row) for row in rows], to_seconds(now)))
    standing = {finding.subject for finding in findings}
    lapsed = [
        alert for alert in open_alerts(store) if alert.device == REVIEW and alert.subject not in standing
    ]
    return findings + [dismissed(alert.kind, alert.subject) for alert in lapsed]


def _camera_findings(
    store: Store, settings: Settings, now: datetime, confirmed: Sequence[Finding]
) -> dict[str, tuple[int, list[Finding]]]:
    """For each camera, the time of its last frame and its findings."""
    cameras = list_cameras(store, settings)
    # Half-read lists would make a working camera look silent.
    if not cameras or catching_up(store):
        return {}
    start = cameras[0].last_frame - timedelta(days=FRAME_DAYS)
    earlier = alerts_between(store, start, now)
    outages = [alert for alert in earlier if alert.kind == "no_data"]
    diary = entries(store, start, now)
    labels = {finding.subject for finding in confirmed if finding.changes[-1].problem}
    found = {}
    for name in (each.key for each in cameras if each.last_frame >= start):
        frames, own = frame_figures(store, start, camera=name), settings.for_device(name)
        suspicions = list(leaves.suspected(frames, own.crop, labels))
        # A new model or threshold may have taken away every frame that an open alert rested on.
        if any(frame.measurable for frame in frames):
            seen = {finding.subject for finding in suspicions}
            suspicions += [
                dismissed(alert.kind, alert.subject)
                for alert in earlier
                if (alert.device, alert.kind, alert.cleared) == (name, "disease_suspected", None)
                and alert.subject not in seen
            ]
        findings = [
            camera.silent_camera(frames, outages, to_seconds(now)),
            camera.repeated_result(frames, own),
            leaves.lesions_rising(frames, diary, own),
        ]
        found[name] = to_seconds(frames[-1].time), findings + suspicions
    return found


def _fingerprint(*grounds: object) -> str:
    return hashlib.sha256(repr(grounds).encode()).hexdigest()
