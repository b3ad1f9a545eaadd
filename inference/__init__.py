"""Photo in, diagnosis out. The model and the disease cards ship inside this package."""

from inference.cards import TREATMENT_CAUTION, Card, card_for, label_name
from inference.diagnosis import diagnose, examine
from inference.heads import Head, UnknownCropError, shipped_crops, shipped_head
from inference.observation import Observation
from inference.observing import observe
from inference.overlays import heat_map, outlined
from inference.photos import PHOTO_SUFFIXES, UnreadablePhotoError, find_photos, open_photo
from inference.results import HEALTHY, Diagnosis, Guess, Outcome, Policy
from inference.verdict import combine, judge, measurable

__all__ = [
    "HEALTHY",
    "PHOTO_SUFFIXES",
    "TREATMENT_CAUTION",
    "Card",
    "Diagnosis",
    "Guess",
    "Head",
    "Observation",
    "Outcome",
    "Policy",
    "UnknownCropError",
    "UnreadablePhotoError",
    "card_for",
    "combine",
    "diagnose",
    "examine",
    "find_photos",
    "heat_map",
    "judge",
    "label_name",
    "measurable",
    "observe",
    "open_photo",
    "outlined",
    "shipped_crops",
    "shipped_head",
]
