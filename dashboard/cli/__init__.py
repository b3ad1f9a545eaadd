"""The `leafwatch` command. A command's module loads only when it is called, so each starts quickly."""

import warnings
from importlib import import_module

import click

# Command name -> "module in this package:function".
COMMANDS = {
    "serve": "serve:serve",
    "connect": "connect:connect",
    "sync": "record:sync",
    "record": "record:record",
    "import": "import_files:import_files",
    "imports": "imports:imports",
    "export": "export:export",
    "status": "status:status",
    "diagnose": "diagnose:diagnose",
    "review": "review:review",
    "learn": "learn:learn",
    "train": "train:train",
    "evaluate": "evaluate:evaluate",
    "report": "report:report",
    "camera": "camera:camera",
    "user": "user:user",
    "settings": "settings:settings",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "doctor": "doctor:doctor",
}


class Leafwatch(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("--help", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)


@click.group(cls=Leafwatch)
@click.version_option(package_name="leafwatch")
def main() -> None:
    """Watch a greenhouse and diagnose its leaves. With no command, open the dashboard."""
    # A photo that is too large or damaged gets our own sentence, and not Pillow's beside it.
    warnings.filterwarnings("ignore", module=r"PIL\.")
