"""Prints a model's report in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable

from dashboard.cli.errors import printable
from training.evaluation.advice import photos_to_collect
from training.evaluation.report import Report
from training.evaluation.tables import Table, mistakes


def print_report(report: Report, tables: list[Table], labels: tuple[str, ...]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(printable(report.method), end="\n\n")
    for table in [*tables, mistakes(report)]:
        if table.rows:
            console.print(table.title, style="bold")
            drawn = RichTable(*map(printable, table.columns), box=box.SIMPLE_HEAD, collapse_padding=True)
            for column in drawn.columns:
                column.overflow = "fold"
            for row in table.rows:
                drawn.add_row(*map(printable, row))
            console.print(drawn)
    if advice := photos_to_collect(report.sections[0], labels):
        console.print("Photos to collect next", style="bold")
        for sentence in advice:
            console.print(f"- {printable(sentence)}")
