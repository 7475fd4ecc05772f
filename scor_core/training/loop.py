"""The training loop: AdamW and Muon with clipping, warm-up and cosine decay, on one process or several."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
import torch.distributed as dist

from scor_core.features.pairs import Floats
from scor_core.features.periods import Window
from scor_core.models.network import Network
from scor_core.training.batches import Mixture
from scor_core.training.muon import Muon
from scor_core.training.objectives import Objective
from scor_core.training.stamp import Stamp
from scor_core.training.state import Log, TrainingState

FEWEST_STEPS = 100


@dataclass(frozen=True)
class Training:
    """One network's fit. A step is a fixed set of seeded micro-batches, so neither workers nor restarts change it."""

    make: Callable[[], Network]
    objective: Objective
    read_windows: Callable[[], Sequence[Window]]
    """Not called for a fit that is already finished."""
    seed: int
    device: torch.device
    state_file: Path
    stamp: Stamp
    on_step: Callable[[int, int], None] = lambda step, steps: None
    bf16: bool = False
    """Whether a step's matrix products are in bfloat16. Weights, losses and validation stay in float32."""

    @cached_property
    def windows(self) -> Sequence[Window]:
        return self.read_windows()

    @property
    def steps(self) -> int:
        """The length of the schedule: the setting's, or less where the windows have few positives."""
        schedule = self.objective.schedule
        batches = schedule.passes * sum(map(self.objective.batches_a_pass, self.windows))
        return min(schedule.steps, max(FEWEST_STEPS, math.ceil(batches / schedule.micro_batches)))

    def fit(self, validation: Window | None = None, share: float = 1.0) -> tuple[Network, Log]:
        """The checkpoint that the validation window prefers, or without one the last. Goes on from a saved state."""
        torch.manual_seed(self.seed)
        network = self.make()
        is_resumed = self.state_file.exists()
        if _world_size() > 1:
            dist.barrier()  # the first worker must not write the file before all have looked for it
        if not is_resumed:
            network.start_from(self.windows[-1])
        optimisers = _optimisers(network.to(self.device), self.objective.schedule.weight_decay)
        state = TrainingState(network, optimisers, self.stamp)
        if is_resumed:
            state.restore(self.state_file)
        if state.log.chosen_step is None:
            self._train(network, state, validation, max(1, round(share * self.steps)))
            state.settle_on(self.objective.choose(state.log.checkpoints))
            self._save(state)
        return network.eval(), state.log

    def _train(self, network: Network, state: TrainingState, validation: Window | None, steps: int) -> None:
        schedule = self.objective.schedule
        feeds = [
            (Mixture(window, self.objective.streams(window), schedule.batch_size), network.read(window.snapshot))
            for window in self.windows
        ]
        checkpoints = {math.ceil(steps * (k + 1) / schedule.checkpoints) for k in range(schedule.checkpoints)}
        while state.log.step < steps:
            self._step(network, state, feeds, steps)
            self.on_step(state.log.step, steps)
            if state.log.step in checkpoints:
                state.keep(
                    self.objective.figures(validation.rows, logits_of(network, validation)) if validation else {}
                )
                self._save(state)

    def _step(
        self, network: Network, state: TrainingState, feeds: Sequence[tuple[Mixture, object]], steps: int
    ) -> None:
        schedule, step = self.objective.schedule, state.log.step
        network.train().zero_grad()
        for part in range(rank(), schedule.micro_batches, _world_size()):
            rng = np.random.default_rng([self.seed, step, part])
            torch.manual_seed(rng.integers(2**31))
            mixture, inputs = feeds[(step * schedule.micro_batches + part) % len(feeds)]
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
                batch = mixture.batch(network, inputs, rng)
            (self.objective.loss(batch) / schedule.micro_batches).backward()
        if _world_size() > 1:
            _add_up_gradients(network)
        torch.nn.utils.clip_grad_norm_(network.parameters(), schedule.gradient_clip, foreach=True)
        for optimiser in state.optimisers:
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * pace(step, steps, schedule.warmup_share)
            optimiser.step()
        state.log.step += 1

    def _save(self, state: TrainingState) -> None:
        if rank() == 0:
            state.save(self.state_file)


def logits_of(network: Network, window: Window) -> Floats:
    """A network's output for every row of a window."""
    features = window.features(network.pair_features)
    return network.in_passes(network.head(window.snapshot), window.rows.u, window.rows.v, features)


def pace(step: int, steps: int, warmup_share: float) -> float:
    """The share of the full learning rate: a linear rise, then half a cosine."""
    warmup = int(warmup_share * steps)
    return (step + 1) / warmup if step < warmup else (1 + math.cos(math.pi * (step - warmup) / (steps - warmup))) / 2


def rank() -> int:
    """This process's place among the workers. The first one writes the files."""
    return dist.get_rank() if dist.is_initialized() else 0


def _optimisers(network: Network, weight_decay: float) -> list[torch.optim.Optimizer]:
    matrices = network.muon_matrices()
    others = (one for one in network.parameters() if not any(one is matrix for matrix in matrices))
    return [torch.optim.AdamW(others, weight_decay=weight_decay, fused=True), Muon(matrices, weight_decay)]


def _world_size() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


def _add_up_gradients(network: Network) -> None:
    parameters = list(network.parameters())
    total = torch.cat([(torch.zeros_like(p) if p.grad is None else p.grad).flatten() for p in parameters])
    dist.all_reduce(total)
    for parameter, gradient in zip(parameters, total.split([p.numel() for p in parameters]), strict=True):
        parameter.grad = gradient.view_as(parameter)
