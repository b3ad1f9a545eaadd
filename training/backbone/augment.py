"""Random views of a batch of photos. Pixels run from 0 to 1. Hue barely moves: colour is the symptom."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from inference.pixels import INPUT_SIZE


def uniform(like: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    """One random value for each photo in `like`, shaped to broadcast over its pixels."""
    return torch.empty(len(like), channels, 1, 1, device=like.device).uniform_(low, high)


def chance(like: Tensor, share: float) -> Tensor:
    return uniform(like, 0, 1) < share


def view_grid(side: Tensor) -> Tensor:
    """A sampling grid for each photo that spans `side` of it, turned, mirrored, stretched and shifted."""
    side = side.flatten()
    tilt, quarter, stretch, mirror, across, down, upright = torch.rand(7, len(side), device=side.device)
    angle = (tilt - 0.5) * 0.7 * (upright < 0.6) + (quarter * 4).floor() * math.pi / 2
    wide = side * torch.exp((stretch - 0.5) * 0.5) * torch.where(mirror < 0.5, -1, 1)
    tall = side * torch.exp((0.5 - stretch) * 0.5)
    slack = (1 - side).abs()
    cos, sin = angle.cos(), angle.sin()
    rows = [wide * cos, -tall * sin, slack * (2 * across - 1), wide * sin, tall * cos, slack * (2 * down - 1)]
    shape = [len(side), 1, INPUT_SIZE, INPUT_SIZE]
    return functional.affine_grid(torch.stack(rows, dim=1).view(-1, 2, 3), shape, align_corners=False)


def warp(layers: Tensor, grid: Tensor, mode: str = "bicubic", padding: str = "reflection") -> Tensor:
    return functional.grid_sample(layers.float(), grid, mode=mode, padding_mode=padding, align_corners=False)


def noise(like: Tensor, rows: int, columns: int) -> Tensor:
    """A smooth random field of about unit spread, with features as fine as `rows` by `columns`."""
    coarse = torch.randn(len(like), 1, rows, columns, device=like.device)
    return functional.interpolate(coarse, size=like.shape[2:], mode="bicubic")


def blur(pixels: Tensor, sigma: Tensor) -> Tensor:
    offsets = torch.arange(-5, 6, device=pixels.device)
    kernel = torch.exp(-0.5 * (offsets / sigma.view(-1, 1)) ** 2)
    kernel = (kernel / kernel.sum(dim=1, keepdim=True)).repeat_interleave(pixels.shape[1], dim=0)
    planes = functional.pad(pixels, (5, 5, 5, 5), mode="reflect").flatten(0, 1)[None]
    for shaped in (kernel[:, None, None, :], kernel[:, None, :, None]):
        planes = functional.conv2d(planes, shaped, groups=len(kernel))
    return planes.view(pixels.shape)


def relight(pixels: Tensor) -> Tensor:
    """Another hour, another camera: exposure, contrast, saturation, white balance and patches of shade."""
    grey = pixels.mean(dim=1, keepdim=True)
    pixels = grey + (pixels - grey) * uniform(pixels, 0.65, 1.35)
    mean = grey.mean(dim=(2, 3), keepdim=True)
    pixels = mean + (pixels - mean) * uniform(pixels, 0.7, 1.3)
    shade = 1 - chance(pixels, 0.3) * uniform(pixels, 0, 0.5) * torch.sigmoid(5 * noise(pixels, 4, 4))
    return (pixels * shade * uniform(pixels, 0.7, 1.3) * uniform(pixels, 0.92, 1.08, 3)).clamp(0, 1)


def degrade(pixels: Tensor) -> Tensor:
    """What a cheap webcam or a grow lamp does, and a phone's sharpening, each to a share of the photos."""
    soft = blur(pixels, uniform(pixels, 0.5, 2.0))
    sharp = pixels + (pixels - soft) * uniform(pixels, 0, 0.8) * chance(pixels, 0.25)
    pixels = torch.where(chance(pixels, 0.15), soft, sharp)
    lamp = chance(pixels, 0.06) * uniform(pixels, 0, 1)
    pixels = pixels * (1 + lamp * pixels.new_tensor([0.25, -0.45, 0.25]).view(1, 3, 1, 1))
    pixels = pixels * (1 - chance(pixels, 0.08) * uniform(pixels, 0.2, 0.7))
    return (pixels + torch.randn_like(pixels) * uniform(pixels, 0, 0.03) * chance(pixels, 0.2)).clamp(0, 1)


def bare_ground(like: Tensor) -> Tensor:
    """Soil, straw, wood or a plain sheet: the browns that a colour rule takes for disease."""
    lumps = sum(noise(like, cells, cells) * uniform(like, 0, 0.6) for cells in (5, 14, 40, 110))
    layers = [
        warp(noise(like, 70, 3) + 0.5 * noise(like, 180, 8), view_grid(uniform(like, 0.4, 1.2)))
        for _ in range(3)
    ]
    straw = torch.stack(layers).amax(dim=0) - 0.8
    texture = torch.where(chance(like, 0.5), lumps, torch.where(chance(like, 0.5), straw, layers[0]))
    green = uniform(like, 0.55, 0.92)
    brown = torch.cat([torch.ones_like(green), green, green * uniform(like, 0.35, 0.9)], dim=1)
    plain = chance(like, 0.2)
    sheet = torch.where(chance(like, 0.5), uniform(like, 0, 1, 3), uniform(like, 0, 1.1))
    colour = torch.where(plain, sheet, brown * uniform(like, 0.2, 0.9))
    contrast = torch.where(plain, uniform(like, 0, 0.08), uniform(like, 0.08, 0.45))
    return (colour * (1 + contrast * texture)).clamp(0, 1)
