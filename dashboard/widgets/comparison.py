"""Puts one photo to the head and to each of the other classifiers."""

import streamlit as st

from dashboard.text import plain
from dashboard.widgets.diagnosis import verdict_badge
from dashboard.widgets.evidence import show_table
from inference import PHOTO_SUFFIXES, Head, Policy, examine, label_name, open_photo
from training.evaluation.tables import Table


def compare_on_a_photo(head: Head, policy: Policy) -> None:
    with st.expander("Put a photo to each classifier"):
        file = st.file_uploader("A leaf photo. It is not stored.", type=list(PHOTO_SUFFIXES))
        if file is None:
            return
        diagnosis, observation = examine(file.getvalue(), head, policy)
        if observation is None or diagnosis.label is None:
            st.info(plain(diagnosis.reasons[0]), icon=":material/search_off:")
            return
        with st.spinner("Fitting the other classifiers…"):
            # scikit-learn takes longer to import than the page takes to draw.
            from training.evaluation.alternatives import alternative_labels

            others = alternative_labels(head, observation.embedding[None])
        answers = {"Leafwatch's head": diagnosis.label} | {name: labels[0] for name, labels in others.items()}
        words, photo = st.columns(2, gap="medium")
        photo.image(open_photo(file.getvalue()), width=320, alt="The photo that was put to each classifier")
        with words:
            st.markdown(f"Leafwatch says: {verdict_badge(diagnosis)}")
            rows = [[name, label_name(label)] for name, label in answers.items()]
            show_table(Table("Best guesses", ["Classifier", "Answer"], rows))
            st.caption("The others always name a class, and cannot say that they are unsure.")
