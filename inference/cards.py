"""What a grower needs to know about each class."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

TREATMENT_CAUTION = "Products and doses differ by country: check the local label before you use any."
NAMES = {"die_back": "Dieback", "unlisted": "Unlisted disorder"}


@dataclass(frozen=True, kw_only=True)
class Card:
    name: str
    cause: str
    climate: str
    signs: str
    look_alikes: str
    urgency: str
    urgent: bool = False
    first_steps: tuple[str, ...]
    treatment: str


def label_name(label: str) -> str:
    words = label.replace("_", " ")
    return NAMES.get(label, words[:1].upper() + words[1:])


def card_for(crop: str, label: str) -> Card | None:
    """None for a crop or a class that a user added."""
    return _cards().get((crop, label))


@cache
def _cards() -> dict[tuple[str, str], Card]:
    crops = tomllib.loads(Path(__file__).with_name("cards.toml").read_text(encoding="utf-8"))
    return {
        (crop, label): Card(name=label_name(label), **card | {"first_steps": tuple(card["first_steps"])})
        for crop, cards in crops.items()
        for label, card in cards.items()
    }
