import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from scor_core.config.loading import load_settings
from scor_core.features.pairs import pair_ends, pair_keys
from scor_core.features.structure import pair_structure
from scor_core.retrieval import sweep as sweeping
from scor_core.retrieval.sweep import Sweep, shards
from scor_core.scoring.best import Best
from scor_core.scoring.calibration import CALIBRATION_FILE, Calibration, Curve
from scor_core.scoring.export import export_scorer
from scor_core.scoring.gpu import TorchScorer, TorchSweep
from scor_core.scoring.scorer import Scorer
from scor_core.training.plus import NETWORKS, Course
from tests.snapshots import Field, PastYear, all_pairs, dense

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
FIELD = Field(concepts=90, papers=900)
SNAPSHOT = FIELD.snapshot()
U, V = all_pairs(len(SNAPSHOT))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    weights, folder = tmp_path_factory.mktemp("weights"), tmp_path_factory.mktemp("scorer")
    settings = load_settings(None, ["forecaster.steps=30", "forecaster.batch_size=128", "forecaster.members=2"])
    course = Course([PastYear(FIELD, 2)], PastYear(FIELD, 1), 0, settings, torch.device(DEVICE), weights, lambda *_: 0)
    networks = {part: course.fit(part)[0] for part in NETWORKS}
    calibration = course.calibration(networks["link"], course.latest, has_relations=True)
    (weights / CALIBRATION_FILE).write_text(calibration.model_dump_json())
    return folder, export_scorer(folder, weights, SNAPSHOT, settings)


@given(st.lists(st.integers(0, 5), max_size=80), st.integers(1, 10), st.randoms(use_true_random=False))
def test_the_best_of_a_stream_are_those_of_a_full_sort(scores, size, random):
    keys, best = np.array(random.sample(range(len(scores)), len(scores)), dtype=np.int64), Best(size)
    for part in np.array_split(keys, 5):
        best.offer(part, np.array(scores, dtype=float)[part])
    assert best.keys.tolist() == sorted(range(len(scores)), key=lambda key: -scores[key])[:size]


def test_calibration_recovers_true_chances_from_a_biased_sample():
    rng = np.random.default_rng(0)
    score = rng.normal(-12, 2, 400_000)
    truth = expit(1.3 * score + 8)
    label = rng.random(len(score)) < truth
    kept = label | (rng.random(len(score)) < 0.05)
    fitted = Curve.fitted(score[kept], label[kept], np.where(label, 1.0, 20.0)[kept])(score)
    assert fitted.sum() == pytest.approx(label.sum(), rel=0.05)
    assert np.median(fitted[label] / truth[label]) == pytest.approx(1, rel=0.1)
    assert (np.diff(fitted[np.argsort(score)]) > 0).all()


def test_rare_events_scale_with_the_fields_growth_and_follow_cooccurrence_where_relations_are_few():
    curve, logits = Curve(knots=[], slopes=[1], intercept=0), np.array([[-9.0, -1], [-8, -5]])
    calibration = Calibration(cooccur=curve, relation=curve, relating_share=0.1, popularity=curve, growth=1.2)
    np.testing.assert_allclose(calibration.expecting(1.8)(logits), 1.5 * np.array(calibration(logits)), rtol=1e-3)
    p_cooccur, p_relation = calibration.model_copy(update={"relation": None})(logits)
    np.testing.assert_allclose(p_relation, 0.1 * p_cooccur)


@pytest.mark.parametrize("count", [0, 1, 1500])
def test_the_exported_heads_score_as_the_networks_do(exported, count):
    (folder, networks), u, v = exported, U[:count], V[:count]
    onnx, original = (
        one.forecasts(u, v).to_pandas() for one in (Scorer(folder), TorchScorer(folder, networks, DEVICE))
    )
    np.testing.assert_allclose(onnx, original, atol=1e-5)
    np.testing.assert_allclose(onnx[["p_uses", "p_combines", "p_replaces_or_contradicts"]].sum(axis=1), 1)
    np.testing.assert_array_equal(Scorer(folder).structure.between(u, v), pair_structure(SNAPSHOT, u, v))


@given(st.integers(1, 30_000))
def test_shards_own_every_concept_once(concepts):
    assert [v for shard in shards(concepts) for v in shard] == list(range(concepts))


@pytest.mark.parametrize("on_torch", [False, True])
def test_the_sweep_passes_the_pairs_that_a_full_sort_would(exported, on_torch, monkeypatch):
    monkeypatch.setattr(sweeping, "TILE", 16)
    folder, networks = exported
    sweep, network = TorchSweep(folder, 400, DEVICE) if on_torch else Sweep(folder, 400), networks["sweep"]
    keys, history = pair_keys(U, V), SNAPSHOT.edges.history(U, V)
    plain, lifted = (
        network.in_passes(network.head(SNAPSHOT), U, V, one).sum(axis=1) - network.rates.sum().item()
        for one in (0 * history, history)
    )
    assert sweep.bar == pytest.approx(np.sort(plain)[-400], abs=1e-4)

    found = np.concatenate([sweep.shortlist(owners) for owners in (range(37), range(37, len(SNAPSHOT)))])
    eligible = ~np.isin(keys, SNAPSHOT.related)
    assert (np.diff(found) > 0).all() and np.less(*pair_ends(found)).all()
    assert set(keys[eligible & (np.maximum(plain, lifted) > sweep.bar + 1e-4)]) <= set(found) <= set(keys[eligible])
    assert len(set(found) - set(keys[np.maximum(plain, lifted) > sweep.bar - 1e-4])) <= 100


def test_shared_neighbours_lift_pairs_that_the_sweep_would_miss(exported):
    sweep, edges = Sweep(exported[0], 2000), dense(SNAPSHOT, SNAPSHOT.edges.decayed)
    sweep.bar, paths = np.inf, edges / np.sqrt(SNAPSHOT.degree) @ edges
    u, v = pair_ends(sweep.shortlist(range(len(SNAPSHOT))))
    assert 50 < len(u) <= 500
    paths[SNAPSHOT.relations.concept, SNAPSHOT.relations.partner] = 0
    for owner in np.unique(v):
        picked = u[v == owner]
        assert paths[owner, picked].min() >= np.delete(paths[owner, :owner], picked).max(initial=0) - 1e-4


def test_a_fit_with_both_optimisers_goes_on_where_it_was_stopped(tmp_path):
    def fit(folder, last=None):
        def on_step(part, step, steps):
            if step == last:
                raise KeyboardInterrupt

        sizes = ["steps=12", "extra_cutoffs=0", "members=1", "batch_size=128"]
        how = load_settings(None, [f"forecaster.{size}" for size in sizes]), torch.device("cpu"), tmp_path / folder
        return Course([PastYear(FIELD, 2)], PastYear(FIELD, 1), 0, *how, on_step).fit("link")[0]

    with pytest.raises(KeyboardInterrupt):
        fit("broken", last=8)
    resumed = fit("broken")
    assert len(resumed.muon_matrices()) == 4
    torch.testing.assert_close(resumed.state_dict(), fit("unbroken").state_dict(), atol=0, rtol=0)


@pytest.mark.parametrize("part", NETWORKS)
def test_training_in_bfloat16_keeps_float32_weights_and_learns_as_well(tmp_path, part):
    def fit(bf16):
        settings = load_settings(None, ["forecaster.steps=30", "forecaster.extra_cutoffs=0", f"forecaster.bf16={bf16}"])
        small = settings.forecaster.model_copy(update={"members": 1, "batch_size": 128, "checkpoints": 1})
        how = settings.model_copy(update={"forecaster": small}), torch.device(DEVICE), tmp_path / str(bf16)
        network, log = Course([PastYear(FIELD, 2)], PastYear(FIELD, 1), 0, *how, lambda *_: 0).fit(
            part, PastYear(FIELD, 1)
        )
        return torch.nn.utils.parameters_to_vector(network.parameters()), log.chosen.figures

    (half, figures), (full, expected) = fit(True), fit(False)
    assert half.dtype == torch.float32 and not torch.equal(half, full)
    metric = "macro_auroc" if part == "type" else "auroc"
    assert figures[metric] == pytest.approx(expected[metric], abs=0.03)
