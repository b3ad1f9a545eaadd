from greenhouse.config.settings import Settings
from greenhouse.files.export import reading_rows
from tests.dashboard.reading import words


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def test_the_page_asks_what_is_unclear_imports_and_undoes(show, greenhouse, store):
    def imported():
        return [row["time"] for row in reading_rows(store, Settings().zone) if row["device"] == "**North**"]

    greenhouse.record([{}])
    app = show("files")
    assert "Nothing is imported" in words(app)
    app.file_uploader[0].upload("log.csv", b"time;temp\n01/02/2026 08:00;23,5\nTotal;1", "text/csv")
    app.file_uploader[0].upload("broken.xlsx", b"PK\x03\x04", "application/zip").run()
    app.text_input(key="import-device").set_value("**North**")
    press(app, "Import")
    assert "1 February 2026 or 2 January 2026. Set **Order of dates**" in words(app)
    assert "not a whole Excel workbook" in words(app)
    assert imported() == []

    app.selectbox(key="import-dates").set_value("dmy")
    press(app, "Import")
    assert imported() == ["2026-02-01T08:00:00+07:00"]
    assert r"\*\*North\*\*" in app.success[0].value
    assert '"Total" on line 3' in words(app)

    press(app, "Remove it")
    assert "Removed 1 reading." in words(app)
    assert imported() == []
