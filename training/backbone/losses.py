"""Losses for labels that may name a set of classes, and for imitating a larger network."""

import torch
from torch import Tensor
from torch.nn import functional

from training.backbone.batches import Batch
from training.backbone.network import Outputs
from training.backbone.targets import LESION

SMOOTHING = 0.05
TEMPERATURE = 2.0


def _outside(log_probabilities: Tensor, possible: Tensor) -> Tensor:
    """Cross-entropy against a set: zero once all the probability lies on classes that are possible."""
    return -log_probabilities.masked_fill(~possible, -1e4).logsumexp(dim=1)


def class_loss(logits: Tensor, batch: Batch) -> Tensor:
    log_probabilities = logits.float().log_softmax(dim=1)
    return _outside(log_probabilities, batch.classes).mean() - SMOOTHING * log_probabilities.mean()


def mask_loss(logits: Tensor, batch: Batch) -> Tensor:
    log_probabilities = functional.interpolate(
        logits.float(), size=batch.regions.shape[2:], mode="bilinear"
    ).log_softmax(dim=1)
    possible = torch.cat([(batch.regions >> bit) & 1 for bit in range(3)], dim=1).bool()
    drawn = batch.drawn.view(-1, 1, 1)
    per_pixel = (_outside(log_probabilities, possible) * torch.where(drawn, 1.0, 0.3)).mean()
    found, true = log_probabilities[:, 2].exp() * drawn, (batch.regions[:, 0] == LESION) * drawn
    dice = 2 * (found * true).sum() / (found.sum() + true.sum() + 1)
    return 2 * per_pixel + 1 - dice


def imitation_loss(student: Outputs, projected_tokens: Tensor, teacher: Outputs) -> Tensor:
    """Match the teacher's doubts and masks, and its tokens, which know more than our classes need."""

    def divergence(ours: Tensor, theirs: Tensor) -> Tensor:
        targets = theirs.float().softmax(dim=1)
        return functional.kl_div(ours.float().log_softmax(dim=1), targets, reduction="none").sum(dim=1).mean()

    unlike = 1 - functional.cosine_similarity(projected_tokens.float(), teacher.tokens.float(), dim=2)
    return (
        TEMPERATURE**2 * divergence(student.logits / TEMPERATURE, teacher.logits / TEMPERATURE)
        + 2 * divergence(student.mask, teacher.mask)
        + 2 * (unlike[:, 0].mean() + unlike[:, 1:].mean())
    )
