"""A fit's state, in one safetensors file from which it can go on."""

from dataclasses import dataclass, field
from pathlib import Path

import torch
from pydantic import BaseModel
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn

from scor_core.stores import replacing
from scor_core.training.selection import Checkpoint
from scor_core.training.stamp import Stamp


class Log(BaseModel):
    """How far training has come."""

    step: int = 0
    checkpoints: list[Checkpoint] = []
    chosen_step: int | None = None
    """Set when training is over."""

    @property
    def chosen(self) -> Checkpoint:
        return next(one for one in self.checkpoints if one.step == self.chosen_step)


@dataclass
class TrainingState:
    """The network, its optimisers, and the weights of each checkpoint so far."""

    network: nn.Module
    optimisers: list[torch.optim.Optimizer]
    stamp: Stamp
    log: Log = field(default_factory=Log)
    weights: dict[str, dict[str, Tensor]] = field(default_factory=dict)

    def keep(self, figures: dict[str, float]) -> None:
        """Makes a checkpoint of the present weights."""
        self.log.checkpoints.append(Checkpoint(step=self.log.step, figures=figures))
        self.weights[f"step {self.log.step}"] = {name: one.clone() for name, one in self.network.state_dict().items()}

    def settle_on(self, checkpoint: Checkpoint) -> None:
        """Ends training with a checkpoint's weights, and lets go of the rest."""
        self.network.load_state_dict(self.weights[f"step {checkpoint.step}"])
        self.log.chosen_step, self.weights = checkpoint.step, {}
        for optimiser in self.optimisers:
            optimiser.state.clear()

    def save(self, path: Path) -> None:
        groups = {"network": self.network.state_dict(), **self.weights}
        for optimiser in self.optimisers:
            groups |= {_group(optimiser, at): moments for at, moments in optimiser.state_dict()["state"].items()}
        tensors = {f"{group}/{name}": tensor for group, named in groups.items() for name, tensor in named.items()}
        about = {"log": self.log.model_dump_json(), "stamp": self.stamp.model_dump_json()}
        with replacing(path) as draft:
            draft.write_bytes(save(tensors, about))  # save_file would let only its owner read the file

    def restore(self, path: Path) -> None:
        self.log, groups = read_state(path, self.stamp)
        self.network.load_state_dict(groups.pop("network"))
        for optimiser in self.optimisers:
            names = (_group(optimiser, at) for at, _ in enumerate(optimiser.param_groups[0]["params"]))
            moments = {at: groups.pop(name) for at, name in enumerate(names) if name in groups}
            optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
        self.weights = groups


def _group(optimiser: torch.optim.Optimizer, parameter: int) -> str:
    return f"{type(optimiser).__name__} {parameter}"


def read_state(path: Path, stamp: Stamp) -> tuple[Log, dict[str, dict[str, Tensor]]]:
    """A saved state's log and groups of tensors. The group `network` holds the weights. Another stamp is refused."""
    groups: dict[str, dict[str, Tensor]] = {}
    with safe_open(path, "pt") as file:
        found = file.metadata().get("stamp")
        stamp.check(Stamp.model_validate_json(found) if found else None, path)
        for key in file.keys():  # noqa: SIM118
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        return Log.model_validate_json(file.metadata()["log"]), groups
