"""The `leafwatch` command. A command's module loads only when it is called, so each starts quickly."""

import warnings
from importlib import import_module

import click

# Each command's "module:function", and its line in the help, which would otherwise load them all.
COMMANDS = {
    "serve": ("serve:serve", "Open the dashboard, and record."),
    "connect": ("connect:connect", "Connect a Firebase database."),
    "sync": ("record:sync", "Record once, to the end of any backlog."),
    "record": ("record:record", "Record until stopped, without the dashboard."),
    "import": ("import_files:import_files", "Take in tables, Firebase exports or photos."),
    "imports": ("imports:imports", "List imports, or take one back."),
    "export": ("export:export", "Write out the readings or the frames."),
    "status": ("status:status", "Say whether anything is wrong."),
    "diagnose": ("diagnose:diagnose", "Diagnose leaf photos."),
    "review": ("review:review", "List and decide the cases for an agronomist."),
    "learn": ("learn:learn", "Refit the model on this greenhouse's decisions."),
    "train": ("train:train", "Learn a new crop from a folder of photos."),
    "evaluate": ("evaluate:evaluate", "Test the model on labelled photos."),
    "report": ("report:report", "Write the week's report."),
    "camera": ("camera:camera", "Photograph the plants for a rig."),
    "user": ("user:user", "Manage who may sign in."),
    "settings": ("settings:settings", "Show or correct the settings and mappings."),
    "backup": ("backup:backup", "Write everything but the secrets to one file."),
    "restore": ("backup:restore", "Verify a backup, and put it in place."),
    "doctor": ("doctor:doctor", "Check the settings, store, model and connection."),
}


class Leafwatch(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name][0].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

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
