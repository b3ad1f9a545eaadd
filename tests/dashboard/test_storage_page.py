from greenhouse.config.settings import Storage, load_settings
from greenhouse.keeping.keeper import Keeper


def test_a_folder_is_chosen_and_its_absence_shows_there_and_on_overview(show, greenhouse, home, tmp_path):
    greenhouse.wait(minutes=-6)
    greenhouse.record([{}] * 2)
    page = show("settings", section="Storage")
    assert any("grows by about" in each.value for each in page.markdown)
    page.text_input[0].set_value("drive")
    page.button[0].click().run()
    assert "whole path" in page.error[0].value
    page.text_input[0].set_value(str(tmp_path / "drive"))
    page.button[0].click().run()
    page.toggle[0].set_value(True)
    page.button[1].click().run()
    assert load_settings(home).storage == Storage(backup_folder=tmp_path / "drive", thin_after_days=90)

    Keeper(greenhouse.store, home).step()
    assert "plug its drive in" in page.run().error[0].value
    assert "backup is failing" in show("overview").warning[0].value
