"""What refitting a head on decided cases achieved, and whether that is enough to adopt it."""

from pydantic import BaseModel

LEAST_CASES = 10
LEAST_CASES_OF_NEW_CLASS = 5
# Any two fits differ on a few borderline photos, so a loss this small is not forgetting.
NOISE = 0.015


class Lesson(BaseModel):
    """The refit against the head that it started from. Every count is from cross-validation."""

    cases: int
    wrong_before: int
    wrong_after: int
    known_photos: int
    known_wrong_before: int
    known_wrong_after: int
    missed_before: int  # infections called healthy, among the cases and the known photos
    missed_after: int
    new_classes: list[str]
    waiting_classes: dict[str, int]  # new ones that have too few cases yet

    @property
    def objection(self) -> str | None:
        """Why the refit must not be adopted."""
        if self.wrong_after >= self.wrong_before:
            return "the refit was no better on this greenhouse's cases"
        if self.known_wrong_after - self.known_wrong_before > NOISE * self.known_photos:
            return "the refit got worse at what it already knew"
        if self.missed_after > self.missed_before + 1:
            return "the refit called more sick leaves healthy"
        return None
