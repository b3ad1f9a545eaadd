from itertools import pairwise

import pytest
from PIL import Image

from data_sources.simulation.leaves import draw_leaf
from greenhouse.review.sameness import change, miniature, same_view
from tests.support.corpus import jpeg
from tests.support.scenes import retaken, with_lesion


@pytest.fixture(scope="module")
def photos(corpus):
    paths = corpus.paths(setting="field")
    return [Image.open(path) for path in paths[1 :: len(paths) // 12]]


def seen(photo, seed):
    return miniature(retaken(photo, seed))


def test_light_noise_and_sway_seldom_count_as_change(photos):
    changed = [not same_view(seen(photo, n), seen(photo, 100 + n)) for n, photo in enumerate(photos)]
    assert sum(changed) <= 1


def test_one_small_lesion_counts_whichever_frame_comes_first(photos):
    for n, photo in enumerate(photos):
        before, after = seen(photo, n), seen(with_lesion(photo, n), 100 + n)
        assert not same_view(before, after)
        assert not same_view(after, before)


def test_other_plants_are_other_views(photos):
    assert not any(same_view(*pair) for pair in pairwise(seen(photo, 0) for photo in photos))


@pytest.mark.parametrize("plant", [1, 2, 3])
def test_a_drawn_leafs_first_spot_counts_and_evening_light_does_not(plant):
    clean = miniature(jpeg(draw_leaf(plant, 0).photo))
    assert same_view(clean, miniature(jpeg(draw_leaf(plant, 0, light=0.6, shot=1).photo)))
    assert not same_view(clean, miniature(jpeg(draw_leaf(plant, 0.1, shot=2).photo)))


def test_a_frame_lost_in_glare_matches_nothing(photos):
    assert change(seen(photos[0], 0), miniature(jpeg(Image.new("RGB", (64, 48), "white")))) > 1
