"""Does a second look at the suspect part catch one sick leaf in a canopy?

python -m benchmarks.second_look CORPUS [SPLIT]
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

from PIL import Image

from inference import HEALTHY, judge, observe, open_photo, shipped_head
from training.corpus import read_manifest, set_aside_groups

FRAME = (1280, 960)
TRIALS = 60
# The sick leaf's photo, as a share of the frame's height. 0 is the canopy alone.
SCALES = (0, 0.12, 0.2, 0.3, 0.5)


def frame_with(leaf, canopies, scale, rng):
    frame = Image.new("RGB", FRAME)
    for left in range(0, FRAME[0], 427):
        for top in range(0, FRAME[1], 480):
            frame.paste(open_photo(rng.choice(canopies).path).resize((427, 480)), (left, top))
    if side := round(scale * FRAME[1]):
        outline = Image.open(leaf.mask).point(lambda value: 255 * (value > 0)).resize((side, side))
        place = (rng.randrange(FRAME[0] - side), rng.randrange(FRAME[1] - side))
        frame.paste(open_photo(leaf.path).resize((side, side)), place, outline)
    return frame


def main(corpus, split="test"):
    examples = read_manifest(Path(corpus), split)
    if split == "train":
        unseen = set_aside_groups(examples)
        examples = [example for example in examples if example.group in unseen]
    canopies = [example for example in examples if example.setting == "canopy"]
    leaves = [e for e in examples if e.mask and e.setting == "lab" and e.label != HEALTHY]
    head, rng = shipped_head("tomato"), random.Random(0)

    def cleared(observations):
        answers = [judge(each, head) for each in observations]
        return sum((each.outcome, each.label) == ("confident", HEALTHY) for each in answers)

    print(f"Frames confidently called healthy, of {TRIALS}\nscale  one look  two looks")
    for scale in SCALES:
        seen = [observe(frame_with(leaf, canopies, scale, rng)) for leaf in rng.sample(leaves, TRIALS)]
        print(f"{scale:5}  {cleared(replace(each, close_up=None) for each in seen):8}  {cleared(seen):9}")


if __name__ == "__main__":
    main(*sys.argv[1:])
