"""The disk, daily backups, and thinning."""

from pathlib import Path
from typing import Any

import streamlit as st

from dashboard.text import plain
from dashboard.widgets.settings.saving import refuse, save
from dashboard.wording import moment
from greenhouse.alerting.records import open_alerts
from greenhouse.config.settings import Settings, Storage
from greenhouse.keeping.daily import backups_in, folder_of
from greenhouse.keeping.disk import disk_use, outlook
from greenhouse.keeping.keeper import disk_problem
from greenhouse.keeping.room import size_in_words
from greenhouse.service.installation import View
from greenhouse.wording import count

USUAL_THINNING_DAYS = 90


def storage_section(view: View, settings: Settings) -> None:
    _disk(view, settings.storage)
    _backups(view, settings.storage)
    _thinning(settings.storage)


def _disk(view: View, storage: Storage) -> None:
    use = disk_use(view.own_store, storage, view.now)
    with st.container(border=True):
        st.markdown("**Disk**")
        if problem := disk_problem(use, view.now):
            show = st.error if problem.severity == "critical" else st.warning
            show(f"**The disk is filling up.** {problem.advice}", icon=":material/warning:")
        st.markdown(outlook(use, view.now))
        parts = {
            "Photos": use.photos,
            "Readings and other records": use.records,
            "Backups and copies on this disk": use.copies,
            "Freed, and ready for new photos": use.reusable,
        }
        st.markdown("\n".join(f"- {name}: {size_in_words(size)}" for name, size in parts.items() if size))


def _backups(view: View, storage: Storage) -> None:
    with st.form("backups"):
        st.markdown("**Daily backup**")
        _backup_state(view, storage)
        typed = st.text_input(
            "Folder", str(storage.backup_folder or ""), placeholder="No daily backup", max_chars=1000
        ).strip()
        st.caption(
            "A folder on the machine that records, best on another drive. "
            "Backups hold no keys or notification addresses."
        )
        kept = st.number_input("Backups to keep", 1, 365, storage.backups_kept, width=240)
        if st.form_submit_button("Save", type="primary"):
            if typed and not (Path(typed).is_absolute() or typed.startswith("~/")):
                refuse("write the folder's whole path, such as /media/usb/leafwatch")
            else:
                _save(storage, backup_folder=typed or None, backups_kept=kept)


def _backup_state(view: View, storage: Storage) -> None:
    store = view.own_store
    if storage.backup_folder is None:
        st.markdown("There is none. If this disk fails, the history goes with it.")
        return
    made = backups_in(store, folder_of(store.home, storage.backup_folder))
    if failure := next((each for each in open_alerts(store) if each.kind == "backup_failed"), None):
        st.error(f"**It is failing.** {plain(failure.message)}", icon=":material/error:")
    elif not made:
        st.markdown("None has been made there yet. The first starts within a minute; reload to see it.")
    if made:
        st.markdown(
            f"The last was made {moment(made[0].time, view.zone)} and takes {size_in_words(made[0].size)}. "
            f"Kept so far: {count(len(made), 'backup')}."
        )
        if not made[0].on_other_disk:
            st.warning(
                "They are on the data folder's disk, and would be lost with it.", icon=":material/warning:"
            )


def _thinning(storage: Storage) -> None:
    with st.form("thinning"):
        st.markdown("**Old frames**")
        wanted = st.toggle("Thin old frames", storage.thin_after_days is not None)
        days = st.number_input(
            "Once they are older than (days)",
            30,
            36500,
            storage.thin_after_days or USUAL_THINNING_DAYS,
            width=240,
        )
        st.caption(
            "This deletes their photos for good, but for one a day from each camera. Trends stay whole. "
            "Uploads, and frames that are decided or waiting for review, are never thinned."
        )
        if st.form_submit_button("Save", type="primary"):
            _save(storage, thin_after_days=days if wanted else None)


def _save(storage: Storage, **changes: Any) -> None:
    save(storage=storage.model_dump() | changes)
