from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from scor_core.config.loading import load_settings
from scor_core.errors import ScorError
from scor_core.models.hiscor import HiSCoR
from scor_core.training.batches import Mixture
from scor_core.training.hiscor import FirstRelation
from scor_core.training.loop import Training, logits_of, pace
from scor_core.training.selection import Checkpoint, gated_auprc, highest, macro_ap_near_best_auroc
from scor_core.training.stamp import Stamp
from tests.snapshots import random_window

SETTINGS = load_settings(None, ["model.width=16", "model.event_width=8", "training.steps=40", "training.checkpoints=4"])
OBJECTIVE = FirstRelation(SETTINGS.training, highest("auprc"), SETTINGS.training.loss, hard_negatives=True)
WINDOW, VALIDATION = random_window(2), random_window(1)


def training(folder, **changes):
    make = partial(HiSCoR, "T1", WINDOW.snapshot, SETTINGS)
    how = 17, torch.device("cpu"), folder / "state", Stamp.of(SETTINGS, "model", "training")
    return replace(Training(make, OBJECTIVE, lambda: [WINDOW], *how), **changes)


def test_batches_have_the_papers_share_of_positives_and_weigh_as_the_population():
    window = replace(WINDOW, rows=WINDOW.rows.thinned(500, seed=0))
    mixture, rng, rows = Mixture(window, OBJECTIVE.streams(window), 1000), np.random.default_rng(0), window.rows
    at, share = map(np.concatenate, zip(*(mixture.draw(rng) for _ in range(100)), strict=True))
    rate = WINDOW.rows.label.mean()
    assert rows.label[at].mean() == pytest.approx(0.4 * 0.29 + 0.6 * rate, rel=0.02)
    assert share.sum() / 100 == pytest.approx(1, rel=0.02)
    assert np.average(rows.label[at], weights=share) == pytest.approx(rate, rel=0.05)


@pytest.mark.parametrize("most", [10, 500])
def test_thinned_rows_stand_for_the_same_population(most):
    thin = WINDOW.rows.thinned(most, seed=5)
    assert np.bincount(thin.label).tolist() == np.bincount(WINDOW.rows.label).clip(max=most).tolist()
    np.testing.assert_allclose(np.bincount(thin.label, thin.weight), np.bincount(WINDOW.rows.label))


def test_the_rate_rises_and_then_falls_on_a_cosine():
    assert [pace(step, 110, 1 / 11) for step in (0, 9, 10, 60, 110)] == pytest.approx([0.1, 1, 1, 0.5, 0])


def test_the_kept_weights_are_those_of_the_chosen_checkpoint(tmp_path):
    network, log = training(tmp_path, objective=replace(OBJECTIVE, choose=lambda found: found[1])).fit(VALIDATION)
    assert (log.chosen.step, log.step) == (20, 40)
    assert OBJECTIVE.figures(VALIDATION.rows, logits_of(network, VALIDATION)) == log.chosen.figures
    assert log.chosen.figures != log.checkpoints[-1].figures


@pytest.mark.parametrize(
    ("rule", "figures", "step"),
    [
        (gated_auprc(0.94), {"auroc": (0.93, 0.95, 0.94), "auprc": (9, 1, 2)}, 2),
        (gated_auprc(0.94), {"auroc": (0.90, 0.93, 0.91), "auprc": (9, 1, 2)}, 0),
        (macro_ap_near_best_auroc, {"macro_auroc": (0.7985, 0.8, 0.797), "macro_ap": (2, 1, 9)}, 0),
        (macro_ap_near_best_auroc, {"macro_auroc": (0.8,) * 3, "macro_ap": (2, 2, 1), "rare_ap": (5, 4, 9)}, 0),
        (highest("auroc"), {}, 2),
    ],
)
def test_the_papers_checkpoint_rules(rule, figures, step):
    checkpoints = [Checkpoint(step=at, figures={name: one[at] for name, one in figures.items()}) for at in range(3)]
    assert rule(checkpoints).step == step


def test_an_interrupted_fit_ends_with_the_weights_of_an_unbroken_one(tmp_path):
    def die(step, steps):
        if step == 25:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training(tmp_path / "broken", on_step=die).fit()
    taken = []
    resumed, _ = training(tmp_path / "broken", on_step=lambda step, steps: taken.append(step)).fit()
    unbroken, _ = training(tmp_path / "unbroken").fit()
    assert taken == list(range(21, 41))
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize(
    ("stamp", "complaint"),
    [
        (Stamp.of(load_settings(None, ["model.gate_floor=0.5"], SETTINGS), "model"), r"\(model.gate_floor=0.1\)"),
        (Stamp.of(load_settings(None, ["vectors.context_model=other"]), "vectors"), "vectors.context_model=None"),
        (Stamp.of(SETTINGS, "model").model_copy(update={"inputs": "newer"}), "other features or encoders"),
    ],
)
def test_a_checkpoint_is_refused_under_other_settings_features_or_encoders(tmp_path, stamp, complaint):
    training(tmp_path).fit(share=0.1)
    with pytest.raises(ScorError, match=complaint):
        training(tmp_path, stamp=stamp).fit()
