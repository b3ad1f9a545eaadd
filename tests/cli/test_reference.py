"""Keeps docs/commands.md true. `python -m tests.cli.test_reference` writes it again."""

from pathlib import Path

import click

from dashboard.cli import main

REFERENCE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "## Every command\n"


def help_pages(command, name, parent=None):
    context = click.Context(command, parent, name, terminal_width=100)
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from help_pages(command.get_command(context, child), child, context)
    else:
        yield f"\n### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"


def expected():
    return REFERENCE.read_text("utf-8").partition(MARK)[0] + MARK + "".join(help_pages(main, "leafwatch"))


def test_the_reference_matches_the_commands():
    assert REFERENCE.read_text("utf-8") == expected()


if __name__ == "__main__":
    REFERENCE.write_text(expected(), "utf-8")
