"""A table as a download that opens in the visitor's own Excel."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from greenhouse.tabular import write_spreadsheet

# The columns and the rows. It is called only on a click.
MakeTable = Callable[[], tuple[Sequence[str], Iterable[Mapping[str, Any]]]]


def download_buttons(make: MakeTable, file_name: str, key: str) -> None:
    for label, decimal_comma in (("CSV with 23.5", False), ("CSV with 23,5", True)):
        st.download_button(
            label,
            partial(_csv, make, decimal_comma),
            f"{file_name}.csv",
            "text/csv",
            key=f"download-{key}-{decimal_comma}",
            icon=":material/download:",
            on_click="ignore",
        )


def _csv(make: MakeTable, decimal_comma: bool) -> bytes:
    columns, rows = make()
    with io.TextIOWrapper(content := io.BytesIO(), "utf-8", newline="") as file:
        write_spreadsheet(rows, columns, file, decimal_comma=decimal_comma)
        file.flush()
        return content.getvalue()
