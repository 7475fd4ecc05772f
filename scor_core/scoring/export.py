"""Writing the folder that a Scorer and a Sweep read."""

import warnings
from pathlib import Path

import numpy as np
import torch

from scor_core.config import Settings
from scor_core.features.snapshot import Snapshot
from scor_core.features.structure import STRUCTURE_WIDTH, Structure
from scor_core.models.network import PairModel
from scor_core.models.plus import SweepNetwork
from scor_core.scoring.calibration import CALIBRATION_FILE, Calibration
from scor_core.training.plus import NETWORKS, forecaster_stamp
from scor_core.training.state import read_state


def load_networks(weights: Path, snapshot: Snapshot, settings: Settings) -> dict[str, PairModel]:
    """The networks that were trained into a folder."""
    networks = {}
    for part, kind in NETWORKS.items():
        if (path := weights / f"{part}.safetensors").exists():
            networks[part] = kind("T2" if part == "type" else "T1", snapshot, settings).eval()
            networks[part].load_state_dict(read_state(path, forecaster_stamp(settings))[1]["network"])
    return networks


def export_scorer(folder: Path, weights: Path, snapshot: Snapshot, settings: Settings) -> dict[str, PairModel]:
    """Saves each network's concept states and pair head, and what the snapshot knows of pairs. Returns the networks."""
    folder.mkdir(parents=True, exist_ok=True)
    snapshot.derived(Structure.of).save(folder)
    arrays: dict[str, np.ndarray] = {
        "related": snapshot.related,
        "activity": snapshot.activity,
        "volume": np.array([snapshot.volume]),
    }
    calibration = Calibration.model_validate_json((weights / CALIBRATION_FILE).read_bytes())
    calibration = calibration.expecting(snapshot.expected_growth(settings.horizon_days))
    (folder / CALIBRATION_FILE).write_text(calibration.model_dump_json(), encoding="utf-8")
    networks = load_networks(weights, snapshot, settings)
    for part, network in networks.items():
        states = network.all_states(snapshot)
        if isinstance(network, SweepNetwork):
            left, right = states.chunk(2, dim=-1)
            history = network.history.weight.detach().sum(dim=0)
            arrays |= {"sweep_left": left.numpy(), "sweep_right": right.numpy(), "sweep_history": history.numpy()}
        else:
            arrays[f"{part}_states"] = states.numpy()
            _export_head(network, states, folder / f"{part}_head.onnx")
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    return networks


def _export_head(network: PairModel, states: torch.Tensor, path: Path) -> None:
    example = tuple(states.new_zeros(3, width) for width in (states.shape[1], states.shape[1], STRUCTURE_WIDTH))
    pairs = {0: torch.export.Dim.DYNAMIC}
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        torch.onnx.export(
            network,
            example,
            path,
            input_names=["u", "v", "features"],
            dynamic_shapes=(pairs, pairs, pairs),
            external_data=False,
            verbose=False,
        )
