"""Times a training step, the pair heads and the sweep on each device, against that device's float32 matrix product.

python benchmarks/model_speed.py [CONCEPTS]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from scor_core.config import Settings
from scor_core.config.identities import IdentitySettings
from scor_core.features.periods import Window
from scor_core.features.rewinding import rewound, snapshot_of
from scor_core.features.snapshot import Mentions, Snapshot, Statements
from scor_core.retrieval.sweep import Sweep, shards
from scor_core.scoring.calibration import CALIBRATION_FILE, Calibration
from scor_core.scoring.export import export_scorer
from scor_core.scoring.gpu import TorchScorer, TorchSweep
from scor_core.scoring.scorer import Scorer
from scor_core.training.loop import Training, logits_of
from scor_core.training.plus import NETWORKS, Hierarchy, forecaster_stamp
from scor_core.training.selection import highest
from scor_core.vectors.static import unit_rows

STEPS, PAIRS, NAMED = 60, 250_000, 12
SETTINGS, RNG = Settings(), np.random.default_rng(0)


def generated_snapshot(concepts: int) -> Snapshot:
    """As many papers as concepts, over five years, with Zipf's skew."""
    named = (concepts ** RNG.random((concepts, NAMED)) - 1).astype(np.int32)
    named[:, -1] = RNG.permutation(concepts)
    papers = csr_array((np.ones(named.size, np.float32), (np.repeat(np.arange(concepts), NAMED), named.ravel())))
    papers.data[:] = 1
    age, vectors = np.sort(RNG.integers(1825, size=concepts)).astype(np.float32), RNG.normal(size=(2, concepts, 64))
    differ = named[:, 0] != named[:, 1]
    stated = Statements.of(*named[differ, :2].T, RNG.integers(4, size=differ.sum()), age[differ], differ[differ])
    abstracts, identity = (unit_rows(one) for one in vectors)
    return snapshot_of([f"concept {n}" for n in range(concepts)], identity, Mentions(papers, age, abstracts), stated)


def seconds(work: Callable[[], object]) -> float:
    """Of a second call, since the first one warms up. Each call ends with its result on the host."""
    work()
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def train(window: Window, device: str, folder: Path) -> float:
    """Leaves barely trained weights in the folder, and returns the seconds of a step of the link network."""
    objective, times = Hierarchy(SETTINGS.forecaster.model_copy(update={"steps": STEPS}), highest("auprc")), []
    for part in ("sweep", "link"):
        network, _ = Training(
            lambda part=part: NETWORKS[part]("T1", window.snapshot, SETTINGS),
            objective,
            lambda: [window],
            0,
            torch.device(device),
            folder / f"{part}.safetensors",
            forecaster_stamp(SETTINGS),
            lambda *_: times.append(time.perf_counter()),
        ).fit()
    calibration = Calibration.fitted(window, logits_of(network, window), 1.0, True)
    (folder / CALIBRATION_FILE).write_text(calibration.model_dump_json())
    return float(np.median(np.diff(times[-STEPS:])))


def measure(snapshot: Snapshot, window: Window, device: str, folder: Path) -> None:
    """Prints the rates of a device."""
    step, side = train(window, device, folder), 2048 if device == "cpu" else 8192
    networks, size = export_scorer(folder / "out", folder, snapshot, SETTINGS), len(snapshot) * 15
    exact, scorer, sweep = Scorer(folder / "out"), Scorer(folder / "out"), Sweep(folder / "out", size)
    if device != "cpu":
        scorer, sweep = TorchScorer(folder / "out", networks, device), TorchSweep(folder / "out", size, device)
    matrix = torch.rand(side, side, device=device)
    peak = 2 * side**3 / seconds(lambda: (matrix @ matrix)[0, 0].item())
    u, v = window.rows.u[-PAIRS:], window.rows.v[-PAIRS:]
    features = scorer.structure.between(u, v)
    swept = len(snapshot) ** 2 / 2 / seconds(lambda: [sweep.above_bar(shard) for shard in shards(len(snapshot))])
    print(
        f"{device}: a step takes {1000 * step:.1f} ms; the head scores "
        f"{len(u) / seconds(lambda: scorer.logits('link', u, v, features)):,.0f} pairs/s, and with features "
        f"{len(u) / seconds(lambda: scorer.p_relation(u, v)):,.0f}, off ONNX's chances by "
        f"{np.abs(scorer.p_relation(u, v) - exact.p_relation(u, v)).max():.1g}; the sweep takes {swept:,.0f} pairs/s, "
        f"{swept * 2 * sweep.left.shape[1] / peak:.0%} of the matrix product's {peak / 1e9:,.0f} GFLOP/s"
    )


if __name__ == "__main__":
    torch.set_num_threads(1)  # an actor has one core
    threadpool_limits(1)
    snapshot = generated_snapshot(int(sys.argv[1]) if sys.argv[1:] else 50_000)
    window = rewound(snapshot, 365, 365, IdentitySettings(screen_threshold=0), PAIRS, 0)["T1"]
    for device in ("cuda", "cpu") if torch.cuda.is_available() else ("cpu",):
        with TemporaryDirectory() as folder:
            measure(snapshot, window, device, Path(folder))
