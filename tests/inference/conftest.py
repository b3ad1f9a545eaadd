import pytest
from PIL import Image

from inference import diagnose


@pytest.fixture(scope="session")
def sick_leaf(corpus):
    """A lab photo of early blight that the model is sure of."""
    for path in corpus.paths(setting="lab", label="early_blight", split="train"):
        if (result := diagnose(path)).outcome == "confident" and result.confidence > 0.95:
            return Image.open(path).convert("RGB")
    raise AssertionError("the model is sure of no lab photo of early blight")
