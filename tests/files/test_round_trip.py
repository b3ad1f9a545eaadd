import csv
import io
import json

import pytest

from tests.support.greenhouse import START, STEP, Greenhouse
from tests.support.rig import node

pytestmark = pytest.mark.both_databases
FORMS = [[], ["--excel"], ["--decimal", "comma"], ["--format", "json"]]


@pytest.fixture
def carry(leafwatch, bring, monkeypatch, tmp_path):
    """Exports, imports that into an empty greenhouse, and checks that it exports the same."""

    def run(what, form):
        def table():
            rows = csv.DictReader(io.StringIO(leafwatch("export", what).stdout))
            # A frame with no photo is in no review case.
            return [row | {"case": None} for row in rows]

        exported, before = leafwatch("export", what, *form).stdout_bytes, table()
        assert "Nothing new" in bring(exported)
        monkeypatch.setenv("LEAFWATCH_HOME", str(tmp_path / "second"))
        bring(exported)
        assert table() == before
        return exported.decode()

    return run


@pytest.mark.parametrize("form", FORMS, ids=" ".join)
def test_exported_readings_import_to_the_same_data(bring, store, carry, form):
    house = Greenhouse(store)
    house.now = START.replace(month=10, day=25, minute=54)
    house.record([{"temperature": -2.5, "kalium": 65535, "=odd;name": 1.234, "count": 1, "tiny": 1e-7}] * 3)
    other = node(START + STEP, relays={"pump1": "ON"})
    bring(json.dumps({"SensorsData": {"@Gewächshaus": other}}), name="other.json")
    exported = carry("readings", form)
    if "comma" in form:
        assert exported.startswith("\ufefftime;device;sensor;value;local_time\r\n")
        assert ";temperature;-2,5;2026-10-25 02:57:00" in exported
        assert ";'@Gewächshaus;" in exported


@pytest.mark.parametrize("form", FORMS[2:], ids=" ".join)
def test_exported_frames_import_to_the_same_figures(leafwatch, bring, corpus, carry, form):
    record = {"timestamp": "2026-06-01_08-00", "predicted_condition": "=Early_blight"}
    bring(json.dumps({"leaf_conditions": {"a": record}}), name="rig.json")
    bring(corpus.jpegs(1, setting="lab")[0], name="@ 2026-06-02 0800.jpg")
    carry("frames", form)
