"""How far can the model be trusted, and how careful should it be?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.widgets.comparison import compare_on_a_photo
from dashboard.widgets.evidence import evidence, trust_sentence
from dashboard.widgets.intake import choose_crop
from dashboard.widgets.learning import on_this_farm
from dashboard.widgets.thresholds import choose_thresholds
from greenhouse.photos.heads import head_for, policy_for, report_for

view = current_view()
crop = choose_crop(view)
head, policy = head_for(view.own_store, crop), policy_for(view.own_store, crop)
report = report_for(view.own_store, crop)

trust_sentence(report, policy)
if head.version.startswith("learned"):
    st.caption(
        "These figures are the original model's. The one in use has since learned from your decisions."
    )
choose_thresholds(view, head, policy, report.sections[0].answers)
on_this_farm(view, crop)
evidence(report)
compare_on_a_photo(head, policy)
