"""Earlier imports, each of which can be taken back."""

import streamlit as st

from dashboard.permissions import require
from dashboard.text import plain
from dashboard.widgets.files.importing import forget_outcomes
from dashboard.wording import moment
from greenhouse.files.ledger import list_imports, undo_import
from greenhouse.service.installation import View

PAGE_SIZE = 10
UNDONE = "import_undone"


def earlier_imports(view: View) -> None:
    st.subheader("Imports", anchor=False)
    if undone := st.session_state.pop(UNDONE, None):
        st.success(plain(undone), icon=":material/undo:")
    imports = list_imports(view.own_store)
    if not imports:
        st.caption(
            "Nothing is imported. Choose a file above: a table needs headings, a column of times and "
            "a column for each sensor, and a photo needs a date in its name or from its camera."
        )
    pages = -(-len(imports) // PAGE_SIZE)
    first = (st.pagination(pages) - 1) * PAGE_SIZE if pages > 1 else 0
    for each in imports[first : first + PAGE_SIZE]:
        with st.card(plain(each.name), caption=f"Import {each.number} · {moment(each.time, view.zone)}"):
            st.markdown(plain(each.summary))
            with st.popover("Undo", icon=":material/undo:", key=f"ask-undo-{each.number}"):
                st.markdown("This removes what the import added, and nothing else.")
                if st.button("Remove it", type="primary", key=f"undo-{each.number}"):
                    require("configure")
                    st.session_state[UNDONE] = undo_import(view.own_store, each.number)
                    forget_outcomes()
                    st.rerun()
