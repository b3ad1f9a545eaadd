import socket

import pytest

from dashboard.addresses import own_url
from dashboard.server import streamlit_options
from dashboard.shell import ASSETS
from greenhouse.errors import LeafwatchError
from greenhouse.readings.devices import has_data
from greenhouse.times import utc_now
from tests.browser.driving import ROOT, serving, wait_until


def test_both_ways_of_starting_read_the_same_options():
    assert (ROOT / ".streamlit" / "config.toml").read_bytes() == (ASSETS / "streamlit.toml").read_bytes()


def test_the_defaults_are_private():
    options = streamlit_options(None, None, browser=True)
    assert options["server.address"] == "127.0.0.1"
    assert options["browser.gatherUsageStats"] is False
    assert options["client.showErrorDetails"] == "none"


def test_an_address_that_nobody_chose_is_refused():
    with pytest.raises(LeafwatchError, match="No address is set"):
        own_url(None, 8501)
    assert own_url("::1", 8501) == "http://[::1]:8501"


def test_a_busy_port_is_one_sentence(leafwatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = leafwatch("serve", "--port", taken.getsockname()[1], status=1).stderr
    assert "is in use" in said
    assert "choose another --port" in said


def test_a_photo_folder_with_no_photos_is_a_wrong_call(leafwatch, tmp_path):
    assert "holds no photos" in leafwatch("serve", "--photos", tmp_path, status=2).stderr


def test_a_data_folder_that_cannot_be_made_is_one_sentence(leafwatch, home):
    home.write_text("a file is in the way")
    assert "cannot be made" in leafwatch("serve", status=1).stderr


def test_the_server_records_the_database_in_streamlits_secrets(rig, home, store):
    rig.report(utc_now())
    (home / ".streamlit").mkdir()
    (home / ".streamlit" / "secrets.toml").write_text(f'[firebase]\nurl = "{rig.database.url}"\n')
    with serving(home):
        wait_until(lambda: has_data(store))
