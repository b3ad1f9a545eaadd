"""The week's answers, for the grower's Overview."""

import streamlit as st

from dashboard.shell import link_to
from dashboard.text import plain
from dashboard.widgets.diagnosis import decision_badge
from dashboard.widgets.photos import show_photo
from dashboard.widgets.review.background import SMALL
from dashboard.widgets.review.case import case_title
from dashboard.widgets.review.desk import stores_of
from dashboard.widgets.review.standing import RECENTLY, advice_of, who_and_when
from greenhouse.photos.decisions import Finding
from greenhouse.review.claims import is_urgent
from greenhouse.review.queue import Case, decided_cases
from greenhouse.service.installation import View
from inference import HEALTHY, card_for

SHOWN = 3
SEARCHED = 200


def recent_answers(view: View) -> None:
    """Urgent diseases first, then the latest. Nothing is drawn if there are none."""
    answers = [
        (store, case, case.decision)
        for store in stores_of(view)
        for case in decided_cases(store, since=view.now - RECENTLY, limit=SEARCHED)
        if case.decision and _is_news(case, case.decision.finding)
    ]
    if not answers:
        return
    answers.sort(key=lambda a: (not is_urgent(a[1].diagnosis.crop, a[2].finding.label), view.now - a[2].time))
    with st.card("Answers from review", key="answers"):
        for store, case, decision in answers[:SHOWN]:
            card = card_for(case.diagnosis.crop, decision.finding.label or "")
            first_step = plain(f"{card.urgency}. {card.first_steps[0]}") if card else ""
            with st.container(horizontal=True, wrap=False):
                with st.container(width=96):
                    show_photo(store, case.lead, "Plain", SMALL)
                with st.container(gap="xxsmall"):
                    st.markdown(decision_badge(decision))
                    st.markdown(advice_of(decision) or first_step)
                    st.caption(f"{case_title(view, case)}  \nDecided by {who_and_when(view, decision)}")
        if len(answers) > SHOWN:
            link_to("review", f"{len(answers) - SHOWN} more under Review, Decided")


def _is_news(case: Case, finding: Finding) -> bool:
    """A camera frame that proved healthy or unusable is not, unless the grower asked or has advice."""
    nothing_found = finding.label == HEALTHY or finding.kind == "unusable"
    return not nothing_found or bool(finding.advice) or case.lead.kind == "upload" or case.cause == "asked"
