"""The student: a two-layer BiLSTM reads each sentence once, and a small head labels every pair of its spans."""

from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from safetensors import SafetensorError, safe_open
from scipy.special import softmax

from scor_core.errors import ScorError
from scor_core.inference import session_of
from scor_core.relations.encoding import Batch, Vocabulary
from scor_core.relations.evidence import LABELS

SHIPPED = Path(__file__).parent / "weights" / "student.safetensors"
# The last class says that a mention is the paper's own method, by name or by description.
CLASSES = (*LABELS, "names")

_ENCODER = """
<ir_version: 9, opset_import: ["": 17]>
encoder (float[tokens, sentences, width] inputs, int32[sentences] lengths) => (float[tokens, 2, sentences, h] states) {
    lower = LSTM <direction = "bidirectional", hidden_size = HIDDEN> (inputs, ih0, hh0, bias0, lengths)
    turned = Transpose <perm = [0, 2, 1, 3]> (lower)
    shape = Constant <value_ints = [0, 0, -1]> ()
    joined = Reshape (turned, shape)
    states = LSTM <direction = "bidirectional", hidden_size = HIDDEN> (joined, ih1, hh1, bias1, lengths)
}
"""


class Student:
    """The weights in one file, run by ONNX Runtime and NumPy on one thread."""

    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy") as file:
            self.weights = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        self.vocabulary = Vocabulary(self.weights.pop("words").astype(np.uint8).tobytes().decode().split("\n"))
        self._encoder = _encoder(self.weights)

    def probabilities(self, batch: Batch) -> np.ndarray:
        """Each pair's distribution over CLASSES. (pairs, classes)."""
        inputs = self.weights["table.weight"][batch.tokens.T].sum(axis=0)
        (states,) = self._encoder.run(None, {"inputs": inputs, "lengths": batch.lengths})
        ends = states[batch.spans[:, 1:], :, batch.spans[:, :1]].reshape(len(batch.spans), -1)
        first, second = np.tanh(self._linear("span", ends))[batch.pairs.T]
        hidden = self._linear("pair", np.hstack([first, second, first * second]))
        return softmax(self._linear("out", np.maximum(hidden + self.weights["gap.weight"][batch.gaps], 0)), axis=1)

    def _linear(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{layer}.weight"].T + self.weights[f"{layer}.bias"]


@cache
def load_student(path: Path | None = None) -> Student:
    """The student in a file, or the shipped one. Each process reads it once."""
    try:
        return Student(path or SHIPPED)
    except (OSError, SafetensorError, KeyError) as error:
        raise ScorError(
            f"{path or SHIPPED} is not a relation student ({error}). Point relations.student at a refitted student's"
            " file, or leave it out to use the shipped one."
        ) from error


def _encoder(weights: dict[str, np.ndarray]) -> onnxruntime.InferenceSession:
    """The BiLSTM as an ONNX graph. One file of torch's tensors thus serves both to run and to refit."""
    model = onnx.parser.parse_model(_ENCODER.replace("HIDDEN", str(weights["lstm.weight_hh_l0"].shape[1])))
    for layer in range(2):
        ih, hh, *biases = (
            _gates(weights, f"lstm.{name}_l{layer}") for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        for name, tensor in {"ih": ih, "hh": hh, "bias": np.hstack(biases)}.items():
            model.graph.initializer.append(onnx.numpy_helper.from_array(tensor, f"{name}{layer}"))
    return session_of(model.SerializeToString())


def _gates(weights: dict[str, np.ndarray], name: str) -> np.ndarray:
    """Both directions of a tensor, with torch's order of gates (i, f, c, o) turned into ONNX's (i, o, f, c)."""
    gates = np.split(np.stack([weights[name], weights[f"{name}_reverse"]]), 4, axis=1)
    return np.concatenate([gates[index] for index in (0, 3, 1, 2)], axis=1)
