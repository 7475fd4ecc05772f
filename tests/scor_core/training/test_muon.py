import pytest
import torch

from scor_core.training.muon import BOLDNESS, Muon


@pytest.mark.parametrize("shape", [(24, 64), (64, 47)])
def test_it_takes_the_steps_of_torchs_muon(shape):
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.full(shape, 0.1)) for _ in range(2))
    own = Muon([ours], weight_decay=1.0)
    own.param_groups[0]["lr"] = 0.01
    reference = torch.optim.Muon([theirs], lr=0.01 * BOLDNESS, weight_decay=1.0, adjust_lr_fn="match_rms_adamw")
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(shape)
        own.step()
        reference.step()
    torch.testing.assert_close(ours, theirs, atol=1.5e-3, rtol=0)
    assert (ours - 0.1).std() > 0.01
