"""A diagnosis on screen: the verdict or the warning in its place, the top three, and the disease's card."""

import streamlit as st

from dashboard.text import plain
from dashboard.wording import chance, percent
from greenhouse.leaves.trends import TOP_GRADE, horsfall_barratt
from greenhouse.photos.decisions import Decision
from greenhouse.photos.pictures import Picture
from inference import HEALTHY, TREATMENT_CAUTION, Diagnosis, card_for, label_name

BETTER_PHOTO = (
    "**For a better photo:** fill the frame with one affected leaf, in daylight with the grow lamp off, "
    "hold still and tap to focus. Add one of the underside."
)


def name_of(label: str | None) -> str:
    """As Markdown. A grower's own crop brings its own labels."""
    return plain(label_name(label or ""))


def verdict(diagnosis: Diagnosis, *, queued: bool = True, own_photo: bool = True) -> None:
    """`queued` says that it waits under Review, and `own_photo` that the grower could take it again."""
    reasons = "".join(f"\n- {plain(reason)}" for reason in diagnosis.reasons)
    advice = f"\n\n{BETTER_PHOTO}" if own_photo else ""
    if diagnosis.outcome == "review":
        waiting = " It is waiting under Review." if queued else ""
        st.warning(
            f"**This photo needs an agronomist.**{waiting}\n{reasons}{advice}",
            icon=":material/support_agent:",
        )
    elif diagnosis.outcome != "confident":
        st.info(f"**No leaf to diagnose.**\n{reasons}{advice}", icon=":material/search_off:")
    elif diagnosis.label == HEALTHY:
        st.success(f"### Healthy\n{_sureness(diagnosis)}", icon=":material/check_circle:")
    else:
        card = card_for(diagnosis.crop, diagnosis.label or "")
        urgency = f" **{plain(card.urgency)}**" if card else ""
        alert = st.error if card and card.urgent else st.warning
        alert(
            f"### {name_of(diagnosis.label)}\n{_sureness(diagnosis)}{urgency}", icon=":material/coronavirus:"
        )


def picture_badge(picture: Picture) -> str:
    """The decision, or else the verdict, in a word or two of Markdown."""
    if picture.decision:
        return decision_badge(picture.decision)
    if picture.diagnosis is None:
        return ":gray-badge[No photo yet]"
    if picture.too_dark:
        return ":gray-badge[:material/dark_mode: Too dark]"
    return verdict_badge(picture.diagnosis)


def verdict_badge(diagnosis: Diagnosis) -> str:
    if diagnosis.outcome == "review":
        return ":orange-badge[:material/support_agent: Not sure]"
    if diagnosis.outcome != "confident":
        return ":gray-badge[No leaf]"
    colour = "green" if diagnosis.label == HEALTHY else "red"
    return f":{colour}-badge[{name_of(diagnosis.label)}]"


def decision_badge(decision: Decision) -> str:
    label = decision.finding.label
    colour = "green" if label == HEALTHY else "red" if label else "gray"
    return f":{colour}-badge[:material/verified_user: {plain(decision.finding.name)}]"


def top_three(diagnosis: Diagnosis) -> None:
    if diagnosis.top:
        with st.container(gap="xsmall"):
            st.caption("Most likely" if diagnosis.outcome == "confident" else "Best guesses, not a diagnosis")
            for guess in diagnosis.top:
                st.progress(guess.probability, f"{name_of(guess.label)} · {chance(guess.probability)}")


def measures(diagnosis: Diagnosis) -> None:
    if diagnosis.lesion_percent is not None:
        grade = horsfall_barratt(diagnosis.lesion_percent)
        st.markdown(
            f"Lesions cover **{percent(diagnosis.lesion_percent)}** of the leaf  \n"
            f":small[Grade {grade} of {TOP_GRADE} on the Horsfall-Barratt scale]"
        )


def disease_card(diagnosis: Diagnosis, *, expanded: bool = True) -> None:
    """Only for a confident answer: advice on a guess could have a grower spray for the wrong thing."""
    card = card_for(diagnosis.crop, diagnosis.label or "") if diagnosis.outcome == "confident" else None
    if card is None or diagnosis.label == HEALTHY:
        return
    with st.expander(f"What to do about {plain(card.name.lower())}", expanded, icon=":material/checklist:"):
        grid = st.grid(2, min_column_width=280, gap=24)
        action, background = grid.container(), grid.container()
        steps = "".join(f"\n1. {plain(step)}" for step in card.first_steps)
        action.markdown(f"**Urgency**  \n{plain(card.urgency)}\n\n**First steps**\n{steps}")
        if card.treatment:
            action.markdown(f"**Usual treatment**  \n{plain(card.treatment)}")
        action.caption(TREATMENT_CAUTION)
        facts = {
            "Cause": card.cause,
            "Favoured by": card.climate,
            "Signs": card.signs,
            "Look-alikes": card.look_alikes,
        }
        background.markdown(
            "\n\n".join(f"**{name}**  \n{plain(fact)}" for name, fact in facts.items() if fact)
        )


def _sureness(diagnosis: Diagnosis) -> str:
    return f"{chance(diagnosis.confidence or 0)} sure."
