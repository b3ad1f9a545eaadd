"""Plants each fault in a simulated month, and reports the alerts that it raised and how long they took.

    python -m benchmarks.alert_delays [--seeds 5] [--first-seed 1] [--step-hours 3]

It measures the rules, not the model: each frame's diagnosis is the simulator's truth with noise added.
"""

import argparse
import random
from collections import defaultdict
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median_high
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from data_sources.simulation.rig import SimulatedRig
from data_sources.simulation.scenario import DAY, MONTH, Fault, Scenario, Trouble
from data_sources.source import Source
from greenhouse.alerting.checking import check_alerts
from greenhouse.alerting.records import Alert, alerts_between
from greenhouse.config.settings import Settings
from greenhouse.polling.recorder import Recorder
from greenhouse.store import Store, open_store
from greenhouse.store.schema import diagnoses, pictures
from greenhouse.times import from_seconds

START = datetime(2026, 6, 1, tzinfo=UTC)
# Each fault's first day, its length in days, and the alerts that it should raise.
PLANTED: dict[Trouble, tuple[float, float, tuple[str, ...]]] = {
    Trouble.OUTAGE: (1, 0.7, ("no_data",)),
    Trouble.DEAD_PROBE: (3, 0.7, ("probe_fault",)),
    Trouble.FLAT_LINE: (5, 0.7, ("flat_line",)),
    Trouble.SPIKE: (6.5, 0.002, ()),
    Trouble.HEAT_WAVE: (7.5, 1, ("too_high",)),
    Trouble.COLD_SNAP: (9.5, 1, ("too_low",)),
    Trouble.HUMID_SPELL: (12, 3, ("too_high",)),
    Trouble.SILENT_CAMERA: (14, 0.7, ("silent_camera",)),
    Trouble.REPEATED_RESULT: (16, 1.5, ("repeated_result",)),
    Trouble.BUFFER_PUMP_OFF: (18, 1.2, ("pump_off",)),
    Trouble.BUFFER_PUMP_DRY: (20.5, 1.2, ("pump_dry",)),
    Trouble.MISSED_WATERING: (23, 1.2, ("missed_watering",)),
    Trouble.NO_REFILL: (10, 20, ("reservoir_low",)),
    Trouble.BLIGHT: (18, 12, ("disease_suspected", "lesions_rising")),
}


def faults_for(seed: int) -> tuple[Fault, ...]:
    """Each seed starts each fault at another hour."""
    shifts = random.Random(seed)
    return tuple(
        Fault(trouble, first + shift, first + shift + length)
        for trouble, (first, length, _) in PLANTED.items()
        for shift in [shifts.uniform(0, 0.8)]
    )


def live_through(store: Store, scenario: Scenario, step: timedelta, length: timedelta = MONTH) -> list[Alert]:
    """Records the scenario and checks it at each step. Returns every alert, oldest first."""
    rig, settings, now = SimulatedRig(scenario), Settings(), scenario.start
    recorder = Recorder(store, Source("simulation", rig.tree), settings, lambda: now)
    while now < scenario.start + length:
        now += step
        recorder.take_snapshots(rig.advance(now))
        recorder.sync()
        _diagnose_new_frames(store, rig)
        check_alerts(store, settings, now)
    return alerts_between(store, scenario.start, now)[::-1]


def blame(
    alerts: list[Alert], faults: tuple[Fault, ...]
) -> tuple[dict[tuple[Trouble, str], Alert], list[Alert]]:
    """The first alert of each expected kind during each fault, and all that are left over."""
    left, caught = list(alerts), {}
    for fault in faults:
        for kind in PLANTED[fault.trouble][2]:
            during = (a for a in left if fault.first_day <= (a.opened - START) / DAY <= fault.last_day + 0.1)
            if alert := next((each for each in during if each.kind == kind), None):
                caught[fault.trouble, kind] = alert
                left.remove(alert)
    return caught, left


def _diagnose_new_frames(store: Store, rig: SimulatedRig) -> None:
    new = sa.select(pictures.c.id, pictures.c.time).outerjoin(diagnoses).where(diagnoses.c.outcome.is_(None))
    with store.write() as connection:
        for picture_id, seconds in connection.execute(new).all():
            time, noise = from_seconds(seconds), random.Random(seconds + rig.scenario.seed)
            lit, lesions = 5 <= rig.scenario.hour(time) < 21, rig.camera.lesion_percent(time)
            # One frame in fifty is confidently wrong, and one in ten unsure.
            wrong, unsure = noise.random() < 0.02, noise.random() < 0.1
            row = {
                "picture_id": picture_id,
                "crop": "tomato",
                "outcome": "no_leaf" if not lit else "review" if unsure else "confident",
                "label": "leaf_mold" if wrong else "early_blight" if lesions > 2 else "healthy",
                "lesion_percent": max(0.0, lesions + noise.gauss(0.5, 0.7)),
            }
            connection.execute(diagnoses.insert().values(**row, reasons=[], measurable=lit, too_dark=not lit))


def _month(seed: int, faults: tuple[Fault, ...], step: timedelta) -> list[Alert]:
    with TemporaryDirectory() as folder, closing(open_store(Path(folder))) as store:
        return live_through(store, Scenario(start=START, seed=seed, faults=faults), step)


def _duration(delay: timedelta) -> str:
    minutes = delay.total_seconds() / 60
    return (
        f"{minutes:.0f} min"
        if minutes < 120
        else f"{minutes / 60:.1f} h"
        if minutes < 2880
        else f"{minutes / 1440:.1f} days"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--step-hours", type=float, default=3)
    options = parser.parse_args()
    step = timedelta(hours=options.step_hours)
    delays, lags, extra, healthy = defaultdict(list), defaultdict(list), [], []
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        faults = faults_for(seed)
        caught, left = blame(_month(seed, faults, step), faults)
        began = {fault.trouble: START + fault.first_day * DAY for fault in faults}
        for (trouble, kind), alert in caught.items():
            delays[trouble, kind].append(alert.opened - began[trouble])
            lags[trouble, kind].append(alert.opened - alert.since)
        extra += left
        healthy += _month(seed, (), step)

    print("| Fault | Alert | Raised | From the fault: median (range) | From its first sign |")
    print("|---|---|---|---|---|")
    for trouble, (_, _, kinds) in PLANTED.items():
        for kind in kinds:
            found = delays[trouble, kind]
            cells = [
                trouble.name.replace("_", " ").capitalize(),
                f"`{kind}`",
                f"{len(found)} of {options.seeds}",
            ]
            if found:
                cells.append(
                    f"{_duration(median_high(found))} ({_duration(min(found))} to {_duration(max(found))})"
                )
                cells.append(_duration(median_high(lags[trouble, kind])))
            print(f"| {' | '.join(cells)} |")
    print(f"\nOther alerts in the faulty months: {len(extra)}. Alerts in the healthy months: {len(healthy)}.")
    for alert in extra + healthy:
        print(f"  day {(alert.opened - START) / DAY:.2f}: {alert.heading}. {alert.message}")


if __name__ == "__main__":
    main()
