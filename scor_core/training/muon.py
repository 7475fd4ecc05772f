"""Muon (Jordan and others, 2024): momentum whose singular values are evened out before each step.

Torch's own does that in bfloat16, which not every processor has, and which would coarsen the workers' rounding.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM, ROUNDS = 0.95, 5
QUINTIC = 3.4445, -4.7750, 2.0315
ADAMS_STEP = 0.2
"""An entry's typical step under AdamW, in learning rates."""

BOLDNESS = 2.0
"""Muon's learning rate over the schedule's."""


def orthogonalised(matrix: Tensor) -> Tensor:
    """Nearly U V^T, for the matrix U S V^T, by the Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    (a, b, c), x = QUINTIC, matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(ROUNDS):
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.Optimizer):
    """For the matrices of hidden layers, with Nesterov momentum and decoupled weight decay."""

    def __init__(self, matrices: Iterable[nn.Parameter], weight_decay: float) -> None:
        super().__init__([{"params": list(matrices)}], {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        rate = BOLDNESS * group["lr"]
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            direction = orthogonalised(matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM))
            matrix.mul_(1 - rate * group["weight_decay"])
            matrix.sub_(direction, alpha=rate * ADAMS_STEP * max(matrix.shape) ** 0.5)
