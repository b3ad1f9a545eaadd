"""The mapping of the stock PLANTESA rig, whose quirks no sample of its data would show."""

from data_sources.layout import CameraList, Feed, Layout, Meaning, NoticeList

_TIME = ("timestamp",)
_OLDER_RELAYS = {"light": "grow_light", "fan": "fan", "pump1": "pump1", "pump2": "pump2", "pump3": "pump3"}

PLANTESA = Layout(
    readings=(
        Feed(
            path="SensorsData/*",
            shape="latest",
            device="*",
            interval_seconds=180,
            time=_TIME,
            fields={
                "temperature": Meaning(sensor="temperature"),
                "humidity": Meaning(sensor="humidity"),
                "moisture": Meaning(sensor="soil_moisture"),
                "natrium": Meaning(sensor="nitrogen"),
                "phosphorus": Meaning(sensor="phosphorus"),
                "kalium": Meaning(sensor="potassium"),
                "waterlevel": Meaning(sensor="reservoir_distance"),
                "wateranalog": Meaning(sensor="buffer_tank"),
                "relays/Light": Meaning(relay="grow_light", inverted=True),
                "relays/Fan": Meaning(relay="fan"),
                "relays/Buffer Pump": Meaning(relay="buffer_pump"),
                "relays/Left Pump": Meaning(relay="sprinkler_pump"),
                "relays/Right Pump": Meaning(relay="soil_pump"),
                **{
                    f"relays/{name}": Meaning(relay=relay, unless="relays/Light")
                    for name, relay in _OLDER_RELAYS.items()
                },
            },
        ),
    ),
    camera_lists=(
        CameraList(
            path="brown_spots_percentage", field="brown_percentage", fact="rig_brown_percent", time=_TIME
        ),
        CameraList(path="leaf_conditions", field="predicted_condition", fact="rig_label", time=_TIME),
        CameraList(path="labeled_photos", field="labeled_photo_url", fact="labelled_photo", time=_TIME),
    ),
    notice_lists=(
        NoticeList(path="next_photo_estimate", field="next_estimated_time", name="next_photo", time=_TIME),
        NoticeList(
            path="waterlevel_percentage", field="waterlevel_percentage", name="water_percent", time=_TIME
        ),
        NoticeList(
            path="estimated_refill_time",
            field="estimated_refill_time",
            name="seconds_until_empty",
            time=_TIME,
        ),
    ),
)

# Left behind by the rig's test sketches, with no time and under pins that have since been reassigned.
LEFTOVERS = ("pump_status", "light_status", "fan_status", "latest_image")
