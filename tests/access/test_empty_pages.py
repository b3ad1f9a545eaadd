import pytest


@pytest.mark.parametrize("name", ["climate", "leaf_health"])
def test_a_page_with_nothing_to_show_keeps_its_way_to_sign_out(name, leafwatch, database, member, show):
    leafwatch("connect", database.url)
    page = show(name, member("Gus", "grower"))
    assert "yet" in page.info[0].value
    assert "Sign out" in [button.label for button in page.button]
