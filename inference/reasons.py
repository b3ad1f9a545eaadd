"""Why a photo got no verdict, in a grower's words."""

from inference.cards import label_name
from inference.quality import Flaw

FLAWS: dict[Flaw, str] = {
    "dark": "The photo is too dark; take it in daylight or with a white light.",
    "colourless": "The photo has no colour, and colour is the main symptom; take it in colour.",
    "lamp": "A coloured lamp hides the leaf's own colours; take it in daylight or with the lamp off.",
    "blurred": "The photo is blurred; tap the leaf to focus and hold still.",
    "far": "The leaf is too far away; move closer until it fills the picture.",
}
NO_LEAF = "No leaf was found in the photo, or it is too far away; fill the picture with one leaf."
UNFAMILIAR = "This is unlike anything that the model knows; it may be a disorder outside its list."
LESIONS_ON_HEALTHY = "The leaf looks healthy overall, but it has marks that could be lesions."
CLOSE_UP = "The plant looks healthy as a whole, but one part looks sick from close up; photograph that leaf."
PHOTOS_DISAGREE = "The photos point to different answers; the plant may have more than one problem."


def another_crop(crop: str) -> str:
    return f"This looks like another crop, not {crop}; check which crop is chosen."


def torn(first: str, second: str) -> str:
    return f"The model is torn between {label_name(first).lower()} and {label_name(second).lower()}."


def faint(label: str) -> str:
    return f"It could be {label_name(label).lower()}, but the signs are not clear enough to be sure."


def lab_only(label: str) -> str:
    return (
        f"The model knows {label_name(label).lower()} only from lab photos, so it cannot be sure of it here."
    )
