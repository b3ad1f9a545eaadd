"""Classifies one photo with torch and timm. Arguments: the weights and the photo."""

import sys

import timm
import torch
from PIL import Image

model = timm.create_model("efficientnet_b0", num_classes=11, checkpoint_path=sys.argv[1]).eval()
prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
with torch.inference_mode():
    print(model(prepare(Image.open(sys.argv[2]).convert("RGB"))[None]).argmax().item())
