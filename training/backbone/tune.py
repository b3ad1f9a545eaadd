"""Tunes a network on the corpus, alone or in imitation of a larger one that was tuned first."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training.backbone import augment
from training.backbone.batches import Batch, Batches
from training.backbone.losses import class_loss, imitation_loss, mask_loss
from training.backbone.network import LeafNetwork
from training.backbone.targets import ANYTHING
from training.corpus import Example

SMALL = "vit_small_patch14_dinov2.lvd142m"
LARGE = "vit_large_patch14_dinov2.lvd142m"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    backbone: str
    steps: int
    batch_size: int
    rate: float  # of the last block; each block below learns more slowly
    frozen_blocks: int = 0
    teacher: "Recipe | None" = None


RECIPES = {
    "full": Recipe(
        backbone=SMALL,
        steps=2600,
        batch_size=128,
        rate=2e-4,
        teacher=Recipe(backbone=LARGE, steps=800, batch_size=64, rate=6e-5, frozen_blocks=8),
    ),
    "short": Recipe(
        backbone=SMALL,
        steps=480,
        batch_size=128,
        rate=2e-4,
        teacher=Recipe(backbone=LARGE, steps=280, batch_size=64, rate=6e-5, frozen_blocks=8),
    ),
    "cpu": Recipe(backbone=SMALL, steps=1200, batch_size=48, rate=1e-4, frozen_blocks=6),
}


def tune(examples: Sequence[Example], recipe: Recipe, weights: Path | None = None) -> LeafNetwork:
    torch.manual_seed(0)
    return _tune(
        Batches(examples, torch.device("cuda" if torch.cuda.is_available() else "cpu")), recipe, weights
    )


def _tune(batches: Batches, recipe: Recipe, weights: Path | None) -> LeafNetwork:
    teacher = _tune(batches, recipe.teacher, weights) if recipe.teacher else None
    device = batches.pixels.device
    network = LeafNetwork(recipe.backbone, len(batches.class_names), weights=weights).to(device)
    projection = nn.Linear(network.width, (teacher or network).width).to(device)
    groups = _parameter_groups(network, projection, recipe)
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [group["lr"] for group in groups], recipe.steps, pct_start=0.1, cycle_momentum=False
    )
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(max(0, 1 - 8 / recipe.steps)))
    # bfloat16 is far slower than float32 on processors that lack it.
    native = device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    half_precision = torch.autocast(device.type, torch.bfloat16, enabled=native)

    for step in track(range(recipe.steps), f"Tuning {recipe.backbone}", console=Console(stderr=True)):
        if step >= 0.3 * recipe.steps and not batches.all_outlined:
            with torch.no_grad(), half_precision:
                batches.outline_the_rest(network.eval())
        batch = batches.draw(recipe.batch_size)
        batch = _blend_some(batch) if teacher else batch
        degraded = augment.degrade(batch.pixels)
        with half_precision:
            outputs = network.train()(255 * degraded)
            loss = class_loss(outputs.logits, batch) + mask_loss(outputs.mask, batch)
            if teacher:
                with torch.no_grad():
                    lesson = teacher(255 * batch.pixels)
                loss = 0.5 * loss + imitation_loss(outputs, projection(outputs.tokens), lesson)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        average.update_parameters(network)
    tuned: LeafNetwork = average.module.eval()
    return tuned


def _blend_some(batch: Batch) -> Batch:
    """Blend a fifth of the photos with another. They have no label, but they show what the teacher thinks."""
    blended = augment.chance(batch.pixels, 0.2)
    return Batch(
        pixels=batch.pixels.lerp(batch.pixels.roll(1, 0), blended * augment.uniform(batch.pixels, 0.1, 0.5)),
        classes=batch.classes | blended.view(-1, 1),
        regions=torch.where(blended, ANYTHING, batch.regions),
        drawn=batch.drawn & ~blended.flatten(),
    )


def _parameter_groups(network: LeafNetwork, projection: nn.Module, recipe: Recipe) -> list[dict[str, object]]:
    blocks = network.vit.blocks
    network.vit.requires_grad_(False)
    fresh = [network.score, network.decoder, network.classifier, projection]
    rates = [(module, 1e-3) for module in fresh] + [(network.vit.norm, recipe.rate)]
    rates += [
        (blocks[number], recipe.rate * 0.15 ** (1 - (number + 1) / len(blocks)))
        for number in range(recipe.frozen_blocks, len(blocks))
    ]
    return [
        {"params": parameters, "lr": rate, "weight_decay": 0.05 if matrices else 0}
        for module, rate in rates
        for matrices in (True, False)
        if (parameters := [p for p in module.requires_grad_().parameters() if (p.ndim > 1) == matrices])
    ]
