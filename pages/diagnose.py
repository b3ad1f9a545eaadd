"""What is on this leaf, and what do I do?"""

import streamlit as st

from dashboard.context import current_view
from dashboard.widgets.answers import answer, combined_answer, earlier_uploads
from dashboard.widgets.intake import choose_crop, take_photos

view = current_view()
crop = choose_crop(view)
pictures = take_photos(view, crop)

if len(pictures) > 1 and st.toggle("These are all of one plant: give one answer"):
    combined_answer(view, pictures, crop)
else:
    for picture in pictures:
        answer(view, picture)

earlier_uploads(view, showing=pictures)
