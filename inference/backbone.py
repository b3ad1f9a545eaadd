"""The ONNX graph that all crops share, and the gate that tells a plant from anything else."""

import threading
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from inference.packing import unpack
from inference.pixels import Floats, Pixels

MODEL_FOLDER = Path(__file__).parent / "model"
GRAPH_FILE = "backbone.onnx"
GATE_FILE = "gate.npz"
EVERY_CORE = 0


class Features(NamedTuple):
    embedding: Floats
    mask: Floats  # logits of background, leaf and lesion, shaped (rows, columns, 3)
    attention: Floats


class Gate(NamedTuple):
    """A linear score on the embedding that is positive for a plant. `model` names the graph it belongs to."""

    model: str
    weights: Floats
    bias: float

    def sees_plant(self, embedding: Floats) -> bool:
        return bool(embedding @ self.weights + self.bias > 0)


_this_thread = threading.local()


def keep_to_one_core() -> None:
    """For a thread among others that fill the cores: sharing out each photo as well would cost a fifth."""
    _this_thread.cores = 1


class Graph:
    """Safe to share between threads."""

    def __init__(self, file: Path) -> None:
        self._session = cache(partial(_session, file))
        self._loading = threading.Lock()

    def load(self) -> Any:
        """`run` does this when it must. It leaves Python free, so another thread can do it ahead."""
        with self._loading:
            return self._session(getattr(_this_thread, "cores", EVERY_CORE))

    def run(self, pixels: Pixels) -> Features:
        """One photo at a time: int8 scales depend on the whole batch, so others would alter the answer."""
        return Features(*self.load().run(None, {"pixels": pixels}))


def _session(file: Path, cores: int) -> Any:
    import onnxruntime  # slow to import, and most commands never run the model

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores
    # Spinning threads would starve the pages and the recorder.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


class Backbone(NamedTuple):
    graph: Graph
    gate: Gate


_loading = threading.Lock()


def load_backbone(folder: Path = MODEL_FOLDER) -> Backbone:
    with _loading:
        return _load_once(folder)


@cache
def _load_once(folder: Path) -> Backbone:
    return Backbone(Graph(folder / GRAPH_FILE), _gate(folder))


def _gate(folder: Path) -> Gate:
    return Gate(**unpack((folder / GATE_FILE).read_bytes()))


@cache
def shipped_model() -> str:
    """The name of the backbone in this release. Embeddings of two backbones cannot be compared."""
    return _gate(MODEL_FOLDER).model
