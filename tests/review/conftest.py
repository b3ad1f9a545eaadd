import pytest

from greenhouse.judging.rejudging import choose_policy
from greenhouse.review.deciding import Reviewer
from tests.support.cases import DOUBT_ALL, leaves


@pytest.fixture
def plants(corpus):
    return leaves(corpus, 6)


@pytest.fixture
def doubting(store):
    choose_policy(store, "tomato", DOUBT_ALL)


@pytest.fixture
def ana(store):
    return Reviewer(store, "Ana")


@pytest.fixture
def ben(store):
    return Reviewer(store, "Ben")
