"""A DINOv2 vision transformer with a pooled embedding, leaf and lesion masks, and an attention map."""

from pathlib import Path
from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.pixels import INPUT_SIZE

MASK_SIZE = INPUT_SIZE // 2
PATCH_SIZE = 14
GRID = INPUT_SIZE // PATCH_SIZE


class Outputs(NamedTuple):
    embedding: Tensor
    mask: Tensor  # logits of background, leaf and lesion
    attention: Tensor
    tokens: Tensor
    logits: Tensor


class MaskDecoder(nn.Module):
    """Tokens say what each patch is; the pixels say where its edges run."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.reduce = nn.Linear(width, 4 * 24)
        self.edges = nn.Conv2d(3, 16, 4, stride=2, padding=1)
        self.refine = nn.Sequential(
            nn.Conv2d(24 + 16, 24, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(24, 16, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(16, 3, 1),
        )

    def forward(self, patches: Tensor, pixels: Tensor) -> Tensor:
        coarse = functional.pixel_shuffle(self.reduce(patches).transpose(1, 2).unflatten(2, (GRID, GRID)), 2)
        enlarged = functional.interpolate(coarse, size=(MASK_SIZE, MASK_SIZE), mode="bilinear")
        return self.refine(torch.cat([enlarged, self.edges(pixels).relu()], dim=1))


class LeafNetwork(nn.Module):
    """Takes RGB pixels from 0 to 255, shaped (photos, 3, height, width)."""

    def __init__(self, backbone: str, classes: int, *, weights: Path | None, pretrained: bool = True) -> None:
        super().__init__()
        self.vit = timm.create_model(
            backbone,
            pretrained=pretrained,
            pretrained_cfg_overlay={"file": str(weights / f"{backbone}.safetensors")} if weights else None,
            img_size=INPUT_SIZE,
            drop_path_rate=0.1,
        )
        self.width: int = self.vit.embed_dim
        for name in ("mean", "std"):
            self.register_buffer(name, 255 * torch.tensor(self.vit.pretrained_cfg[name]).view(1, 3, 1, 1))
        self.score = nn.Sequential(nn.Linear(self.width, 96), nn.Tanh(), nn.Linear(96, 1))
        self.decoder = MaskDecoder(3 * self.width)
        self.classifier = nn.Linear(2 * self.width, classes)
        nn.init.zeros_(self.classifier.weight)

    def forward(self, pixels: Tensor) -> Outputs:
        pixels = (pixels - self.mean) / self.std
        depth = len(self.vit.blocks)
        tokens = self.vit._pos_embed(self.vit.patch_embed(pixels))
        levels = []
        for number, block in enumerate(self.vit.blocks, start=1):
            tokens = block(tokens)
            if number in (depth // 3, 2 * depth // 3):
                levels.append(functional.layer_norm(tokens[:, 1:], (self.width,)))
        tokens = self.vit.norm(tokens)
        patches = tokens[:, 1:]
        attention = self.score(patches).softmax(dim=1)
        pooled = torch.cat([tokens[:, 0], (attention * patches).sum(dim=1)], dim=1)
        # The middle of the network keeps textures that tuning on our classes has no use for, and that
        # another crop may need.
        embedding = torch.cat(
            [functional.normalize(part, dim=1) for part in (pooled, levels[1].mean(dim=1))], dim=1
        )
        return Outputs(
            embedding=embedding,
            mask=self.decoder(torch.cat([*levels, patches], dim=2), pixels),
            attention=attention.reshape(-1, GRID, GRID),
            tokens=tokens,
            logits=self.classifier(pooled),
        )
