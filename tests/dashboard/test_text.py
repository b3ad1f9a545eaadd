import pytest

from dashboard.text import plain


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("Run `leafwatch connect --rig-timezone`. Then", "Run `leafwatch connect --rig-timezone`. Then"),
        ("its name (--bucket NAME)", r"its name (`--bucket` NAME\)"),
        ("`leafwatch *x*`", r"\`leafwatch \*x\*\`"),
    ],
)
def test_commands_and_options_are_code_and_nothing_else_is(text, markdown):
    assert plain(text) == markdown
