"""Writes a tuned network as the int8 ONNX graph that `inference` runs."""

import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from inference.pixels import INPUT_SIZE
from training.backbone.network import LeafNetwork


class Served(nn.Module):
    """Takes one photo as `inference.pixels.squash` gives it."""

    def __init__(self, network: LeafNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        outputs = self.network(pixels.float().permute(2, 0, 1)[None])
        return outputs.embedding[0], outputs.mask[0].permute(1, 2, 0), outputs.attention[0]


def export(network: LeafNetwork, target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        unquantised = Path(scratch) / "float.onnx"
        torch.onnx.export(
            Served(network.cpu()).eval(),
            (torch.zeros(INPUT_SIZE, INPUT_SIZE, 3, dtype=torch.uint8),),
            unquantised,
            input_names=["pixels"],
            output_names=["embedding", "mask", "attention"],
            opset_version=20,
            external_data=False,
            verbose=False,
        )
        graph = onnx.load(unquantised)
        # The exporter notes stack traces, with this machine's paths, on every node.
        for node in graph.graph.node:
            node.ClearField("metadata_props")
        graph.graph.ClearField("metadata_props")
        graph.graph.ClearField("value_info")
        # Seven-bit weights cannot overflow on x86 processors without VNNI, so every machine answers alike.
        quantize_dynamic(
            graph,
            target,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
