"""A whole run's tables, against the same facts worked out pair by pair from mentions and evidence."""

from collections import Counter, defaultdict
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from scor_core.config.loading import load_settings
from scor_core.evaluation.metrics import task_figures
from scor_core.evaluation.views import Views
from scor_core.features.building import snapshot_of
from scor_core.features.periods import Period
from scor_core.query.results import Results
from scor_core.scoring.scorer import Scorer
from tests.pipeline.runs import CUTOFFS, LIVE, SMALL, TEST, table

LABELS = {"uses": 0, "combines": 1, "replaces": 2, "contradicts": 2}


def brute_force(work, cutoff, years=1):
    aliases, end = table(work, "aliases", [cutoff]), cutoff.replace(year=cutoff.year + years)
    concept = dict(zip(aliases.form, aliases.concept_id, strict=True))
    met, stated = defaultdict(list), defaultdict(list)
    for (_, day), forms in table(work, "mentions").groupby(["paper_id", "known_from"]).form:
        for pair in combinations(sorted({concept[form] for form in forms if form in concept}), 2):
            met[pair].append(day)
    for row in table(work, "relation_evidence").itertuples():
        if row.head in concept and row.tail in concept and row.known_from <= end:
            stated[tuple(sorted((concept[row.head], concept[row.tail])))].append(row)

    tasks = {"T0": {}, "T1": {}, "T2": {}}
    for pair in combinations(range(aliases.concept_id.max() + 1), 2):
        if (first := min(met[pair], default=None)) is None or first > cutoff:
            tasks["T0"][pair] = int(first is not None and first <= end)
        trusted = [row for row in stated[pair] if row.trusted]
        if not trusted and not any(row.known_from > cutoff for row in stated[pair]):
            tasks["T1"][pair] = 0
        elif trusted and (first := min(row.known_from for row in trusted)) > cutoff:
            tasks["T1"][pair] = 1
            if len(labels := {LABELS[row.type] for row in trusted if row.known_from == first}) == 1:
                tasks["T2"][pair] = labels.pop()
    edges = Counter(pair for pair, days in met.items() for day in days if day <= cutoff)
    return SimpleNamespace(
        tasks=tasks, edges=edges, meets={p for p, days in met.items() if any(cutoff < d <= end for d in days)}
    )


def by_pair(rows, column):
    values = dict(zip(zip(rows.u, rows.v, strict=True), getattr(rows, column), strict=True))
    assert len(values) == len(rows.u)
    return values


@pytest.mark.parametrize("cutoff", CUTOFFS[:-1], ids=str)
def test_labels_eligibility_and_weights(whole, cutoff):
    truth = brute_force(whole.work, cutoff)
    assert by_pair(table(whole.work, "cooccurrence_edges", [cutoff]), "weight") == truth.edges
    bench = table(whole.work, "bench", [cutoff])
    assert bench.inclusion_probability.min() < 0.5
    for task, labels in truth.tasks.items():
        rows = bench[bench.task == task]
        drawn = by_pair(rows, "label")
        assert drawn.items() <= labels.items()
        assert {pair for pair, label in labels.items() if label} <= drawn.keys()
        assert (rows[rows.label > 0].inclusion_probability == 1).all()
        assert (1 / rows.inclusion_probability).sum() == pytest.approx(len(labels))
        assert by_pair(rows, "cooccurs") == {pair: pair in truth.meets for pair in drawn}


def test_metrics_agree_with_the_census(whole):
    truth, metrics = brute_force(whole.work, TEST), table(whole.work, "metrics")
    labels, figure = truth.tasks["T1"], metrics[metrics.task == "T1"].set_index(["model", "metric"]).value
    pool = set(by_pair(table(whole.work, "candidates", [TEST]), "u"))
    positives = {pair for pair, label in labels.items() if label}
    assert figure["pool", "candidate_recall"] == pytest.approx(len(pool & positives) / len(positives))

    degree = Counter(concept for pair in truth.edges for concept in pair)
    by_degree = {(u, v): degree[u] * degree[v] for u, v in labels}
    assert figure["degree", "auroc"] == pytest.approx(
        roc_auc_score(list(labels.values()), list(by_degree.values())), abs=0.01
    )
    by_chance = by_pair(table(whole.work, "forecasts", [TEST]), "p_relation")
    for model, scores, pairs in (("degree", by_degree, pool), ("likely-list", by_chance, by_chance.keys())):
        ranked = sorted(pairs & labels.keys(), key=lambda pair, scores=scores: (-scores[pair], pair[::-1]))
        for k in (100, 1000, 10_000):
            assert figure[model, f"precision_at_{k}"] == pytest.approx(np.mean([labels[pair] for pair in ranked[:k]]))
    assert min(figure["hiscor", "auroc"], figure["hiscor-plus", "auroc"]) > figure["degree", "auroc"]


def test_the_forecasts_hold_the_best_of_all_pairs_and_none_is_related(whole):
    forecasts, edges = (table(whole.work, name, [LIVE]) for name in ("forecasts", "relation_edges"))
    related = {tuple(sorted(ends)) for ends in zip(edges["head"], edges["tail"], strict=True)}
    every = np.array(sorted(set(combinations(range(len(table(whole.work, "concepts", [LIVE]))), 2)) - related))
    chances = Scorer(Results.open(whole.work).scorer_folder(LIVE)).p_relation(*every.T)
    listed = by_pair(forecasts, "u").keys()
    assert len(listed) < len(every) / 2 and not listed & related
    assert np.mean([tuple(pair) in listed for pair in every[np.argsort(-chances)[:300]]]) >= 0.97


@pytest.fixture(scope="module")
def views(whole):
    results = Results.open(whole.work)
    periods = (Period(results.tables, cutoff) for cutoff in CUTOFFS[-3:-1])
    return Views(*periods, TEST, load_settings(None, SMALL))


@pytest.mark.parametrize("task", ["T0", "T1"])
def test_the_uniform_view_samples_every_negative_alike(whole, views, task):
    labels, rows = brute_force(whole.work, TEST).tasks[task], views.window("uniform", task).rows
    assert by_pair(rows, "label").items() <= labels.items()
    assert (rows.label.sum(), rows.weight.sum()) == (sum(labels.values()), pytest.approx(len(labels)))
    assert len(set(rows.weight[~rows.positive])) == 1 and np.count_nonzero(~rows.positive) in (6000, 6001)


def test_the_matched_view_takes_away_what_activity_and_history_tell(views):
    window = views.window("matched", "T1")
    rows, activity = window.rows, window.snapshot.activity
    assert task_figures(rows, activity[rows.u] * activity[rows.v])["auroc"] == pytest.approx(0.5, abs=0.06)
    assert task_figures(rows, rows.cooccurred * 1.0)["auroc"] == pytest.approx(0.5)
    assert np.average(rows.label, weights=rows.weight) == pytest.approx(1 / 11)


@pytest.mark.parametrize("task", ["T0", "T1"])
def test_the_strict_view_drops_the_negatives_that_came_true_later(whole, views, task):
    eventually = brute_force(whole.work, CUTOFFS[-3], years=9).tasks[task]
    usual, strict = (by_pair(views.window(view, task).rows, "label") for view in ("validation", "strict"))
    assert strict == {pair: label for pair, label in usual.items() if label or not eventually.get(pair)} != usual


def test_a_snapshot_made_in_memory_is_the_one_that_spark_made(views):
    stored = views.test.snapshot
    made = snapshot_of(stored.names, stored.identity, stored.mentions, stored.statements)
    for part in ("edges", "paper_events", "relation_events"):
        for name, column in vars(getattr(stored, part)).items():
            np.testing.assert_allclose(getattr(getattr(made, part), name), column, rtol=1e-5, err_msg=name)
    np.testing.assert_allclose(made.activity, stored.activity, rtol=1e-5)
    np.testing.assert_allclose(made.context, stored.context, atol=1e-5)
