"""Scoring, training and the sweep on a generated graph, against tgm-lib's DyGFormer and the matrix product.

Both sides have one core, as an actor does, or the GPU where there is one.
"""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from tgm.nn import DyGFormer
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure, at_least, warm_seconds
from benchmarks.generated import generated_snapshot
from scor_core.baselines.dygformer import CHANNEL, EVENTS, TIME, Sequences
from scor_core.config import Settings
from scor_core.config.identities import IdentitySettings
from scor_core.features.periods import Window
from scor_core.features.rewinding import rewound
from scor_core.models.hiscor import HiSCoR
from scor_core.models.network import Network
from scor_core.retrieval.sweep import Sweep, shards
from scor_core.scoring.calibration import CALIBRATION_FILE, Calibration
from scor_core.scoring.export import export_scorer
from scor_core.scoring.gpu import TorchScorer, TorchSweep
from scor_core.scoring.scorer import Scorer
from scor_core.training.hiscor import FirstRelation
from scor_core.training.loop import Training, logits_of
from scor_core.training.objectives import Objective
from scor_core.training.plus import NETWORKS, Hierarchy, forecaster_stamp
from scor_core.training.selection import highest

CONCEPTS, STEPS, PAIRS, PEERS_BATCH = 60_000, 30, 250_000, 200
SETTINGS, DEVICE = Settings(), torch.device("cuda" if torch.cuda.is_available() else "cpu")


def train(kind: type[Network], objective: Objective, window: Window, file: Path) -> tuple[Network, float]:
    """A barely trained network, and the pairs that it took a second."""
    times, make = [], partial(kind, "T1", window.snapshot, SETTINGS)
    how = 0, DEVICE, file, forecaster_stamp(SETTINGS), lambda *_: times.append(time.perf_counter())
    network, _ = Training(make, objective, lambda: [window], *how).fit()
    return network, objective.schedule.micro_batches * objective.schedule.batch_size / float(np.median(np.diff(times)))


def peers_rates(window: Window) -> tuple[float, float]:
    """The pairs that DyGFormer scores and trains on a second, with its inputs ready.

    Its sequences have the 32 tokens of its authors' runs. The class's own default, 512, would flatter us.
    """
    ids, age, edge, own = Sequences.of(window.snapshot, DEVICE)
    peer = DyGFormer(own.shape[1], edge.shape[2], TIME, CHANNEL, max_input_sequence_length=1 + EVENTS, device=DEVICE)
    pairs = torch.as_tensor(np.stack([window.rows.u, window.rows.v])[:, -PEERS_BATCH:], device=DEVICE).long()
    ends, optimiser = pairs.flatten(), torch.optim.AdamW(peer.to(DEVICE).parameters())
    inputs = own, pairs, age.new_zeros(PEERS_BATCH), ids[ends, 1:], -age[ends, 1:], edge[ends, 1:]

    def step() -> None:
        optimiser.zero_grad()
        (loss := torch.mul(*peer(*inputs)).mean()).backward()
        optimiser.step()
        loss.item()

    training = warm_seconds(step)
    with torch.no_grad():
        return PEERS_BATCH / warm_seconds(lambda: peer.eval()(*inputs)[0].sum().item()), PEERS_BATCH / training


def forecaster(window: Window, folder: Path) -> tuple[Scorer, Sweep]:
    objective = Hierarchy(SETTINGS.forecaster.model_copy(update={"steps": STEPS}), highest("auprc"))
    *_, (link, _) = [
        train(NETWORKS[part], objective, window, folder / f"{part}.safetensors") for part in ("sweep", "link")
    ]
    calibration = Calibration.fitted(window, logits_of(link, window), 1.0, True)
    (folder / CALIBRATION_FILE).write_text(calibration.model_dump_json())
    networks, size = export_scorer(out := folder / "out", folder, window.snapshot, SETTINGS), 15 * len(window.snapshot)
    if DEVICE.type == "cuda":
        return TorchScorer(out, networks, "cuda"), TorchSweep(out, size, "cuda")
    return Scorer(out), Sweep(out, size)


def figures() -> Iterator[Figure]:
    torch.set_num_threads(1)
    threadpool_limits(1)
    window = rewound(generated_snapshot(CONCEPTS), 365, 365, IdentitySettings(screen_threshold=0), PAIRS, 0)["T1"]
    scores, trains = peers_rates(window)
    with TemporaryDirectory() as folder:
        scorer, sweep = forecaster(window, Path(folder))
        some = window.rows[np.random.default_rng(0).choice(len(window.rows), PAIRS)]
        rate = PAIRS / warm_seconds(lambda: scorer.p_relation(some.u, some.v))
        name = "hiscor-plus scoring with features, over DyGFormer"
        yield at_least(200, name, rate / scores, f"{rate:,.0f} and {scores:,.0f} pairs/s")

        schedule = SETTINGS.training.model_copy(update={"steps": STEPS})
        objective = FirstRelation(schedule, highest("auprc"), schedule.loss, hard_negatives=True)
        _, rate = train(HiSCoR, objective, window, Path(folder, "hiscor.safetensors"))
        yield at_least(20, "hiscor training, over DyGFormer", rate / trains, f"{rate:,.0f} and {trains:,.0f} pairs/s")

        matrix = np.ones((side := 2048, side), np.float32)
        matrix = torch.ones(side := 8192, side, device=DEVICE) if DEVICE.type == "cuda" else matrix
        peak = 2 * side**3 / warm_seconds(lambda: (matrix @ matrix)[0, 0].item())
        size, width = sweep.left.shape
        rate = size**2 * width / warm_seconds(lambda: [sweep.above_bar(shard) for shard in shards(size)])
        measured = f"{rate / 1e9:,.0f} and {peak / 1e9:,.0f} GFLOP/s"
        yield at_least(0.5, "the sweep, over the float32 matrix product", rate / peak, measured)
