"""Files and stored things that a failing card or a slip of the hand has damaged."""

import random
from dataclasses import replace

import numpy as np
import pytest
import sqlalchemy as sa

from greenhouse.config.settings import Firebase, update_settings
from greenhouse.errors import LeafwatchError
from greenhouse.folder.home import STORE_FILE
from greenhouse.judging.learning import go_back
from greenhouse.judging.rejudging import choose_policy
from greenhouse.judging.uploads import save_upload
from greenhouse.photos.heads import head_for, stored_heads
from greenhouse.photos.pictures import get_picture, load_observation
from greenhouse.photos.storing import load_photo
from greenhouse.polling.self_check import own_troubles
from greenhouse.store import open_store
from greenhouse.store.schema import heads, observations, photos
from greenhouse.store.unpacking import unpacked
from greenhouse.times import utc_now
from inference import Observation, combine, observe, shipped_head
from tests.dashboard.reading import words
from tests.support.cases import DOUBT_ALL, TRUST_ALL, add_frame, leaves
from tests.support.lessons import decide, stripes


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]


def damage(store, column):
    with store.write() as connection:
        for data in connection.scalars(sa.select(column)).all():
            connection.execute(
                column.table.update().where(column == data).values({column: flipped(data, len(data) // 2)})
            )


@pytest.mark.parametrize(
    "content", [b"timezone = [", b"\x00" * 300, b"\xff\xfe\x81", b"crop = " + b"[" * 5000]
)
def test_a_corrupt_settings_file_is_named_and_left_alone(store, home, leafwatch, show, content):
    (home / "settings.toml").write_bytes(content)
    assert "settings.toml" in leafwatch("status", status=1).stderr
    assert "settings.toml" in words(show("overview"))
    with pytest.raises(LeafwatchError):
        update_settings(home, timezone="Asia/Bangkok")
    assert (home / "settings.toml").read_bytes() == content


def test_a_corrupt_mapping_is_named_and_recording_goes_on_once_it_is_deleted(home, rig, leafwatch, on_screen):
    rig.report(utc_now())
    update_settings(home, firebase=Firebase(url=rig.database.url))
    leafwatch("sync")
    before = leafwatch("export", "readings").stdout
    (mapping,) = (home / "mappings").glob("*.toml")
    mapping.write_bytes(b"\x00" * 300)
    assert mapping.name in leafwatch("sync", status=1).stderr
    on_screen(mapping.name)
    mapping.unlink()
    leafwatch("sync")
    assert leafwatch("export", "readings").stdout == before


@pytest.mark.parametrize("kept", [0, 4096], ids=["header", "pages"])
def test_a_corrupt_store_is_named_and_left_alone(home, leafwatch, show, kept):
    open_store(home).close()
    file = home / STORE_FILE
    content = file.read_bytes()[:kept] + random.Random(0).randbytes(file.stat().st_size - kept)
    file.write_bytes(content)
    assert "put back a copy" in leafwatch("status", status=1).stderr
    assert "put back a copy" in words(show("overview"))
    assert file.read_bytes() == content


def test_no_flipped_bit_in_an_observation_goes_unnoticed(corpus):
    whole = observe(corpus.paths()[0])
    data = whole.to_bytes()
    for at in [*range(0, len(data), 97), *range(len(data) - 330, len(data))]:
        if read := unpacked(Observation.from_bytes, flipped(data, at)):
            for name, value in vars(whole).items():
                assert np.array_equal(getattr(read, name), value), (at, name)


def test_a_damaged_head_gives_way_to_the_shipped_one_until_it_is_learned_again(
    store, corpus, leafwatch, on_screen, refit_once
):
    decide(store, stripes(corpus)[:12], "Yellow stripe")
    leafwatch("learn")
    damage(store, heads.c.data)

    picture = save_upload(store, corpus.paths()[0], "leaf.jpg", "tomato")
    assert picture.diagnosis.model.endswith(shipped_head("tomato").version)
    on_screen("model that was fitted here is damaged")
    with pytest.raises(LeafwatchError, match="damaged"):
        go_back(store, "tomato", stored_heads(store, "tomato")[0].id)

    leafwatch("learn")
    assert "yellow_stripe" in head_for(store, "tomato").labels
    assert not own_troubles(store, utc_now())


@pytest.mark.parametrize("fault", ["damaged", "outdated"])
def test_an_unusable_observation_is_made_again_from_the_photo(store, corpus, fault):
    choose_policy(store, "tomato", DOUBT_ALL)
    picture = add_frame(store, leaves(corpus, 1)[0])
    if fault == "damaged":
        damage(store, observations.c.data)
        choose_policy(store, "tomato", TRUST_ALL)
        assert get_picture(store, picture.id).diagnosis.outcome == "confident"
    else:
        old = replace(Observation.from_bytes(load_observation(store, picture.id)), model="an earlier one")
        with store.write() as connection:
            connection.execute(observations.update().values(data=old.to_bytes()))
    seen = Observation.from_bytes(load_observation(store, picture.id))
    assert combine([seen, seen], shipped_head("tomato")).label == picture.diagnosis.label


@pytest.mark.both_databases
def test_a_damaged_photo_is_never_shown_and_holds_up_no_later_frame(store, corpus, on_screen, show):
    (leaf,) = leaves(corpus, 1)
    first = add_frame(store, leaf, start=utc_now(), hours=-2)
    damage(store, photos.c.jpeg)
    assert load_photo(store, first.photo) is None
    on_screen("A stored photo is damaged")
    assert not show("leaf_health").error

    assert add_frame(store, leaf.rotate(1), start=utc_now(), hours=-1).case_id
    add_frame(store, leaf, start=utc_now())
    assert load_photo(store, first.photo)
