"""The fuller answer: any class or a new one, advice, a second disease, another photo or a lab."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from dashboard.text import plain
from dashboard.wording import listed
from greenhouse.photos.decisions import Finding, Kind
from greenhouse.review.deciding import MAX_ADVICE
from greenhouse.review.labels import MAX_LABEL
from inference import label_name

# With a modifier, so that they work from inside a field.
OTHER_ANSWERS: dict[Kind, tuple[str, str]] = {
    "another_photo": ("Another photo", "Alt+P"),
    "lab": ("Send to a lab", "Alt+L"),
    "unusable": ("Unusable", "Alt+X"),
}


def finding_fields(key: str, labels: Sequence[str], start: Finding, save: Callable[[Finding], None]) -> None:
    """To be drawn inside a form."""

    def submit(kind: Kind) -> None:
        label, second, advice = (st.session_state[f"{part}-{key}"] for part in ("class", "second", "advice"))
        save(Finding(kind, label.strip() or start.label, second.strip(), advice))

    # Not a drop-down list, which drops what was typed on Tab and would save the model's guess instead.
    class_field = partial(st.text_input, max_chars=MAX_LABEL, autocomplete="off")
    hint = f"{label_name(start.label)}, unless you type another" if start.label else "Such as sun scald"
    class_field("Class: its first letters, or a new name", placeholder=hint, key=f"class-{key}")
    st.text_area(
        "Advice for the grower", start.advice or "", max_chars=MAX_ADVICE, key=f"advice-{key}", height=90
    )
    class_field(
        "Second disease", value=label_name(start.second_label or ""), placeholder="None", key=f"second-{key}"
    )
    # Ctrl+Enter in a field presses a form's first button already, and a shortcut would press it twice.
    st.form_submit_button(
        "Save the diagnosis :small[(Ctrl + Enter)]",
        type="primary",
        on_click=submit,
        args=["diagnosis"],
        width="stretch",
    )
    with st.container(horizontal=True, gap="xsmall"):
        for kind, (words, shortcut) in OTHER_ANSWERS.items():
            st.form_submit_button(words, on_click=submit, args=[kind], shortcut=shortcut, width="stretch")
    st.caption(f"Known: {plain(listed([label_name(label).lower() for label in labels]))}.")
