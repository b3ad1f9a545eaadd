import json
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

import pytest

from greenhouse.config.settings import update_settings
from greenhouse.folder.home import DATABASE_VARIABLE, STORE_FILE
from greenhouse.service.follower import Follower
from greenhouse.times import utc_now
from tests.browser.driving import SERVE, STREAMLIT_RUN, serving, wait_until
from tests.support.postgres import PASSWORD


@pytest.mark.postgres
@pytest.mark.parametrize("command", [SERVE, STREAMLIT_RUN], ids=["leafwatch", "streamlit run"])
def test_a_dashboard_finds_the_database_in_its_secrets_and_watches_a_recorder_elsewhere(
    store, home, rig, postgres_url, tmp_path, monkeypatch, command
):
    rig.report(utc_now())
    settings = update_settings(home, firebase={"url": rig.database.url})
    hosted = tmp_path / "hosted"
    (hosted / ".streamlit").mkdir(parents=True)
    (hosted / ".streamlit" / "secrets.toml").write_text(f'{DATABASE_VARIABLE} = "{postgres_url}"')
    with closing(Follower(store, home, settings.firebase, settings)) as recorder:
        recorder.step()
        monkeypatch.delenv(DATABASE_VARIABLE)
        with serving(hosted, command) as url:
            wait_until(lambda: "Another Leafwatch is recording" in (hosted / "server.log").read_text())
            with build_opener(ProxyHandler({})).open(f"{url}/healthz") as answer:
                assert json.load(answer) == {"recorder": "working"}
    assert not (hosted / STORE_FILE).exists()
    assert PASSWORD not in (hosted / "server.log").read_text()
