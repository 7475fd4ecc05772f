"""Running an ONNX model."""

from pathlib import Path

from onnxruntime import InferenceSession, SessionOptions


def session_of(model: Path | bytes) -> InferenceSession:
    """On one core, since Spark's tasks, Ray's actors and a query's threads each have one."""
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return InferenceSession(model, options, providers=["CPUExecutionProvider"])
