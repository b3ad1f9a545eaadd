"""Does the heat map show what the answer rests on? Blurs out the hottest parts, and others to compare.

python -m benchmarks.occlusion CORPUS
"""

import sys
from pathlib import Path
from statistics import fmean

import numpy as np
from PIL import Image, ImageFilter

from inference import HEALTHY, judge, observe, open_photo, shipped_head
from inference.verdict import softmax
from training.corpus import read_manifest

HIDDEN_SHARE = 0.2


def hide(photo, scores):
    hidden = scores >= np.quantile(scores, 1 - HIDDEN_SHARE)
    where = Image.fromarray(hidden.astype("u1") * 255).resize(photo.size, Image.Resampling.BILINEAR)
    return Image.composite(photo.filter(ImageFilter.GaussianBlur(photo.width / 12)), photo, where)


def chances_after_hiding(paths):
    """The mean chance left to each photo's first answer, for each way of choosing what to hide."""
    head, rng = shipped_head("tomato"), np.random.default_rng(0)
    left = {"nothing": [], "hottest": [], "as much, moved elsewhere": [], "coldest": []}
    for photo in map(open_photo, paths):
        seen = observe(photo)
        if (label := judge(seen, head).label) is None:
            continue
        heat = seen.attention.astype("f4")
        moved = np.roll(heat, rng.integers(4, 13, size=2), axis=(0, 1))
        views = [seen, *(observe(hide(photo, scores)) for scores in (heat, moved, -heat))]
        for chances, view in zip(left.values(), views, strict=True):
            chances.append(softmax(head.logits(view.embedding))[head.classes.index(label)])
    return {way: fmean(chances) for way, chances in left.items()}


if __name__ == "__main__":
    labels = set(shipped_head("tomato").labels) - {HEALTHY}
    test = read_manifest(Path(sys.argv[1]), "test")
    sick = [e.path for e in test if (e.crop, e.setting) == ("tomato", "field") and e.label in labels]
    print(f"{len(sick)} sick field photos")
    for way, chance in chances_after_hiding(sick).items():
        print(f"{way}: {chance:.0%}")
