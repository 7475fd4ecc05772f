from lxml import etree

from scor_core.export.plots import ABLATED
from tests.scor_core.export.backtests import outcome, plots, ranking


def words(svg):
    return " | ".join(etree.fromstring(svg).xpath("//*[local-name()='text']//text()"))


def test_without_ablations_there_are_only_curves_and_names_stay_text():
    caption = r"$\oops$ <b>.csv"
    found = plots(outcome("_my.models:Best", rankings=[ranking(0)], auroc=0.91234), caption=caption)
    svgs = found.svgs()
    assert list(svgs) == ["roc.svg", "recall.svg"]
    assert "0.9123 _my.models:Best" in words(svgs["roc.svg"])
    assert caption in words(svgs["roc.svg"])
    assert found.svgs() == svgs


def test_bars_show_each_views_own_mean_and_spread():
    outcomes = [
        outcome(
            model,
            seed=seed,
            view=view,
            auroc=[base + seed / 100, 0.7, 0.8],
            ap_lift=20 + 2 * seed,
            hierarchy_violations=0.5 * model.endswith("unconstrained"),
        )
        for model in ABLATED
        for seed in range(3)
        for view, base in (("stratified", 0.9), ("validation", 0.8))
    ]
    ablations, diagnostics = map(words, plots(*outcomes).svgs().values())
    assert (ablations.count("0.9100 ±0.0100"), ablations.count("0.8100 ±0.0100")) == (4 + 6, 5)
    assert (diagnostics.count("22.0 ±2.0"), diagnostics.count("50.00% ±0.00%")) == (5, 1)
    assert "validation, a diagnostic" in ablations and "paired differences" in diagnostics
