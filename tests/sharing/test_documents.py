import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from greenhouse.config.settings import load_settings, update_settings
from greenhouse.errors import LeafwatchError
from greenhouse.folder.documents import SETTINGS_FILE, document, replacing
from greenhouse.keeping.editing import save_checked
from greenhouse.notifying.recipients import add_recipient, load_recipients
from greenhouse.times import utc_now

both_databases = pytest.mark.both_databases


@both_databases
def test_two_who_save_at_once_lose_nothing(home):
    addresses = [f"json://127.0.0.1/{number}" for number in range(16)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda address: add_recipient(home, "growers", address), addresses))
    assert sorted(load_recipients(home).growers) == sorted(addresses)


def test_a_save_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    def save():
        with replacing(tmp_path / "kept") as draft:
            draft.write_text("half")
            raise OSError

    (tmp_path / "kept").write_text("old")
    with pytest.raises(OSError):  # noqa: PT011
        save()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept", "old")]


@both_databases
@pytest.mark.parametrize("text", ["crop = ", 'timezone = "Mars/Olympus"'])
def test_a_mistake_names_the_place_to_correct_it(home, backend, text):
    document(home, SETTINGS_FILE).write(text)
    with pytest.raises(LeafwatchError) as refusal:
        load_settings(home)
    place = "leafwatch settings edit settings.toml" if backend == "postgres" else str(home / SETTINGS_FILE)
    assert place in str(refusal.value)


@both_databases
def test_a_mapping_is_corrected_from_the_command_line(leafwatch, rig, tmp_path):
    rig.report(utc_now())
    leafwatch("connect", rig.database.url)
    leafwatch("sync")
    name, _ = leafwatch("settings", "list").stdout.split()
    corrected = leafwatch("settings", "show", name).stdout.replace('"nitrogen"', '"co2"')
    (tmp_path / "corrected").write_text(corrected)
    leafwatch("settings", "load", tmp_path / "corrected", name)
    leafwatch("sync")
    (status,) = leafwatch("status", "--format", "json").records()
    assert status["readings"].keys() & {"nitrogen", "co2"} == {"co2"}


@both_databases
def test_what_cannot_be_read_is_not_loaded(leafwatch, home, tmp_path):
    update_settings(home, crop="rice")
    for content in (b"", b"crop = ", b"crops = 1", b"\xff", b"#" * 3_000_000, b"a = " + b"[" * 100_000):
        (tmp_path / "new").write_bytes(content)
        assert len(leafwatch("settings", "load", tmp_path / "new", status=1).stderr.splitlines()) == 1
    assert load_settings(home).crop == "rice"


@both_databases
def test_an_editor_mends_broken_settings(leafwatch, home, tmp_path, monkeypatch):
    document(home, SETTINGS_FILE).write("# North house\ncrop = ")
    (tmp_path / "editor.py").write_text("import sys; open(sys.argv[1], 'a').write('\"rice\"')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{tmp_path / "editor.py"}"')
    leafwatch("settings", "edit")
    assert leafwatch("settings", "show").stdout == '# North house\ncrop = "rice"\n'
    assert "cannot be read" in leafwatch("settings", "edit", status=1).stderr
    assert load_settings(home).crop == "rice"


def test_an_edit_does_not_overwrite_what_was_saved_meanwhile(home):
    update_settings(home, crop="rice")
    with pytest.raises(LeafwatchError, match="meanwhile"):
        save_checked(document(home, SETTINGS_FILE), 'crop = "mango"', instead_of="")
    assert load_settings(home).crop == "rice"


@pytest.mark.parametrize(
    "name", ["notifications.toml", "keys/demo.json", "leafwatch.db", "mappings/../x.toml"]
)
def test_secrets_and_other_files_are_not_shown(leafwatch, home, name):
    add_recipient(home, "growers", "json://127.0.0.1/token")
    assert "token" not in leafwatch("settings", "show", name, status=2).output
