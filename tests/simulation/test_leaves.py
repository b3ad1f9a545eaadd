import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data_sources.simulation.leaves import draw_leaf

shares = st.floats(0, 60)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(shares, shares)
def test_lesions_cover_the_share_asked_for_and_only_grow(one, other):
    smaller, larger = (draw_leaf(1, share) for share in sorted((one, other)))
    assert larger.lesion_percent == pytest.approx(max(one, other), abs=0.01)
    assert np.all(larger.mask >= smaller.mask)


def test_the_mask_says_where_the_picture_is_brown_and_green():
    leaf = draw_leaf(1, 15)
    red, green, _ = np.moveaxis(np.asarray(leaf.photo, int), 2, 0)
    assert (red > green)[leaf.mask == 2].mean() > 0.95
    assert (green > red)[leaf.mask == 1].mean() > 0.9


def test_the_seed_picks_the_plant():
    first = draw_leaf(1, 5).photo.tobytes()
    others = {draw_leaf(seed, 5).photo.tobytes() for seed in (2, 3)}
    assert first not in others
    assert draw_leaf(1, 5).photo.tobytes() == first
