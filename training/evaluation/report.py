"""The report behind `leafwatch evaluate`, the Model page and the model card."""

from functools import cache

from pydantic import BaseModel, ConfigDict

from inference.backbone import MODEL_FOLDER
from inference.results import HEALTHY, Policy

REPORT_SUFFIX = ".report.json"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Answer(Record):
    """What the model said of one labelled photo."""

    file: str
    group: str
    truth: str
    label: str | None
    confidence: float
    sick_chance: float
    withheld: bool  # it goes to a person whatever the threshold

    @property
    def right(self) -> bool:
        return self.label == self.truth

    @property
    def missed_infection(self) -> bool:
        return self.label == HEALTHY and self.truth != HEALTHY

    def is_confident(self, policy: Policy) -> bool:
        return self.label is not None and not self.withheld and self.confidence >= policy.bar(self.label)


class Estimate(Record):
    """A share from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.0%} to {self.high:.0%})"


class ClassScore(Record):
    label: str
    photos: int
    right: int
    named: int  # how often it was the answer, rightly or not


class Bin(Record):
    confidence: float
    right: float
    photos: int


class Tradeoff(Record):
    threshold: float
    answered: float
    right: float


class Section(Record):
    """The results on one kind of photo."""

    name: str
    accuracy: Estimate
    macro_f1: Estimate
    majority: float  # the accuracy of always naming the commonest class
    answered: Estimate
    answered_right: Estimate | None
    classes: list[ClassScore]
    confusion: list[list[int]]  # true class by answer, in the order of `classes`
    roc: list[tuple[float, float]]  # healthy called sick, sick called sick
    roc_area: float | None
    reliability: list[Bin]
    tradeoffs: list[Tradeoff]
    alternatives: dict[str, float]  # the accuracy of other classifiers on the same embeddings
    answers: list[Answer]


class Figure(Record):
    name: str
    value: str
    photos: int


class Report(Record):
    crop: str
    model: str
    method: str
    policy: Policy
    sections: list[Section]  # the one most like users' photos comes first
    figures: list[Figure] = []
    other_farms: list[Section] = []

    def worst_mistakes(self, count: int = 10) -> list[Answer]:
        wrong = [answer for section in self.sections for answer in section.answers if not answer.right]
        return sorted(
            wrong,
            key=lambda answer: (answer.is_confident(self.policy), answer.missed_infection, answer.confidence),
            reverse=True,
        )[:count]


@cache
def shipped_report(crop: str) -> Report:
    return Report.model_validate_json((MODEL_FOLDER / f"{crop}{REPORT_SUFFIX}").read_bytes())
