"""Writes the model card from the shipped reports."""

from collections.abc import Sequence
from pathlib import Path

from training.evaluation.report import Report
from training.evaluation.tables import Table, all_tables

PREAMBLE = Path(__file__).with_name("model_card_preamble.md")


def model_card(reports: Sequence[Report]) -> str:
    parts = [PREAMBLE.read_text(encoding="utf-8").strip()]
    for report in sorted(reports, key=lambda each: each.crop != "tomato"):
        parts += [
            f"## {report.crop.capitalize()}",
            f"Model `{report.model}`. {report.method} An answer needs a confidence of "
            f"{report.policy.threshold:.0%}, and “healthy” needs {report.policy.healthy_threshold:.0%}.",
            *map(_markdown, all_tables(report)),
        ]
    return "\n\n".join(parts) + "\n"


def _markdown(table: Table) -> str:
    rows = [table.columns, ["---"] * len(table.columns), *table.rows]
    return f"### {table.title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows)
