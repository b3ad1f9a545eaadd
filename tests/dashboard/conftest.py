import pytest
from streamlit.testing.v1 import AppTest

from dashboard.context import close_installations
from dashboard.shell import PAGES
from greenhouse.times import utc_now
from tests.support.greenhouse import Greenhouse


def run_shell():
    """As for the person at this machine, unless the test has said who calls."""
    import streamlit as st

    from dashboard.shell import main
    from greenhouse.service.admission import Caller

    st.session_state.setdefault("caller", Caller(local=True))
    main()


@pytest.fixture
def show():
    """Draws a page through the real shell, with these parameters in its address. No recorder runs."""

    def draw(name, caller=None, **parameters):
        app = AppTest.from_function(run_shell, default_timeout=90)
        if caller:
            app.session_state["caller"] = caller
        app.run()
        app.switch_page(str(next(entry.file for entry in PAGES if entry.name == name)))
        app.query_params.update(parameters)
        app.run()
        assert not app.exception
        return app

    yield draw
    close_installations()


@pytest.fixture
def greenhouse(store):
    """A rig on the real clock. Go back with `wait(hours=-1)`, then `record` towards the present."""
    greenhouse = Greenhouse(store)
    greenhouse.now = utc_now().replace(second=0, microsecond=0)
    return greenhouse
