import pytest

from tests.support.videos import write_video


@pytest.fixture(scope="module")
def video(corpus, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "leaves.avi", corpus.jpegs(4, setting="lab"))
