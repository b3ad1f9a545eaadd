"""What an import tells the person who made it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from data_sources.tables.remarks import Remarks
from greenhouse.intake.samples import Tally
from greenhouse.wording import count

NOTHING_NEW = "Nothing new."


@dataclass(frozen=True)
class Receipt:
    # What to undo it by. None if it added nothing.
    number: int | None
    summary: str
    remarks: Remarks


def span(times: Sequence[int], zone: tzinfo) -> str:
    """With the month as a word, so that a swapped day and month stands out."""
    ends = (datetime.fromtimestamp(end(times), zone) for end in (min, max))
    first, last = (f"{end.day} {end:%b %Y %H:%M}" for end in ends)
    return f"at {first}" if first == last else f"from {first} to {last}"


def describe(tally: Tally) -> str:
    faults = f" ({count(tally.faults, 'sensor fault')})" if tally.faults else ""
    added = [(tally.readings, "reading", faults), (tally.frames, "frame", ""), (tally.photos, "photo", "")]
    parts = [count(number, noun) + remark for number, noun, remark in added if number]
    sentences = [f"Added {', '.join(parts)}." if parts else NOTHING_NEW]
    if tally.moved:
        sentences.append(f"Moved {count(tally.moved, 'stored record')} to the corrected zone.")
    if tally.retimed:
        sentences.append(f"Dated {count(tally.retimed, 'record')} by arrival, as the rig's clock disagreed.")
    if tally.set_aside:
        sentences.append(f"Set aside {count(tally.set_aside, 'record')}: undated, malformed or too large.")
    return " ".join(sentences)
