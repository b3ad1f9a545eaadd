"""The threshold as a choice between more answers and surer ones."""

from dataclasses import replace

import streamlit as st

from dashboard.permissions import guarded, may
from greenhouse.judging.rejudging import choose_policy
from greenhouse.service.installation import View
from greenhouse.wording import count
from inference import HEALTHY, Head, Policy
from training.evaluation.policies import consequences, policy_reaching
from training.evaluation.report import Answer


def choose_thresholds(view: View, head: Head, saved: Policy, answers: list[Answer]) -> None:
    st.header("How careful should it be?", anchor=False)
    # Keyed by what is saved, so that saving or resetting moves the sliders too.
    key = f"{head.crop}-{saved.threshold}-{saved.healthy_threshold}"
    left, right = st.columns(2, gap="large")
    with right:
        policy = _healthy_choice(saved, key) if HEALTHY in head.labels else saved
    with left:
        policy = _accuracy_choice(policy, saved, answers, key)
    result = consequences(answers, policy)
    left.markdown(
        f"**{result.to_a_person / result.photos:.0%} of photos go to a person.** "
        f"An answer needs a confidence of {policy.threshold:.0%}."
    )
    if result.sick and result.healthy:
        right.markdown(
            f"**{count(result.missed_infections, 'missed infection')}** among {result.sick} sick leaves, and "
            f"**{count(result.false_alarms, 'false alarm')}** among {result.healthy} healthy ones, "
            "which were called sick or sent to a person."
        )
    if not may("configure"):
        st.caption(":material/lock: Move them to see what they would do. Saving a choice takes an admin.")
        return
    save = guarded("configure", _save)
    with st.container(horizontal=True):
        st.button("Save", type="primary", disabled=policy == saved, on_click=save, args=[view, head, policy])
        st.button("Use the default", disabled=saved == head.policy, on_click=save, args=[view, head, None])
    st.caption("Saving also re-routes the stored photos that nobody has decided.")


def _accuracy_choice(policy: Policy, saved: Policy, answers: list[Answer], key: str) -> Policy:
    now = consequences(answers, saved)
    current = round(100 * now.answered_right / now.answered) if now.answered else 100
    wanted = st.slider(
        "A confident answer must be right this often",
        min(75, current),
        100,
        current,
        format="%d%%",
        key=f"accuracy-{key}",
    )
    if wanted == current:
        return policy
    reaching = policy_reaching(wanted / 100, answers, policy)
    if reaching is None:
        st.caption("No threshold was right that often, so every photo would go to a person.")
    return reaching or replace(policy, threshold=1.0)


def _healthy_choice(saved: Policy, key: str) -> Policy:
    current = round(100 * saved.healthy_threshold)
    sure = st.slider(
        "To say “healthy” it must be at least this sure",
        min(50, current),
        100,
        current,
        format="%d%%",
        key=f"healthy-{key}",
    )
    return replace(saved, healthy_threshold=sure / 100)


def _save(view: View, head: Head, policy: Policy | None) -> None:
    stores = {view.own_store, view.store} if head.crop == view.settings.crop else {view.own_store}
    rerouted = sum(choose_policy(store, head.crop, policy) for store in stores)
    st.toast(f"Saved. {count(rerouted, 'stored photo')} re-routed.", icon=":material/check:")
