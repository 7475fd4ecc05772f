"""Puts the report together."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from scor_core.catalog import FORECASTER
from scor_core.export.curves import Curves
from scor_core.query.forecasts import Selection, top_pairs
from scor_core.query.outlook import WITHOUT_TYPES, Outlook
from scor_core.query.results import Results
from scor_core.query.wording import percent
from scor_core.report import backtest
from scor_core.report.concepts import concept_pages
from scor_core.report.forecasts import forecast_lists
from scor_core.report.health import early_cutoffs, health

PAIRS_A_LIST, COMMONEST_CONCEPTS, PAST_PAIRS = 300, 1000, 100


def report_facts(results: Results) -> dict[str, Any]:
    """What the template shows. `data` is the part that the page's script reads."""
    outlook, measured, corpus = Outlook.of(results), results.backtest(), health(results)
    lists = forecast_lists(outlook, PAIRS_A_LIST)
    listed = (pair[end] for pair in lists["pairs"] for end in "ab")
    return {
        "corpus": results.corpus,
        "papers": results.manifest.papers,
        "cutoffs": results.cutoffs,
        "early_cutoffs": early_cutoffs(results.cutoffs),
        "without_types": None if outlook.has_types else WITHOUT_TYPES,
        "headline": backtest.headline(measured),
        "views": backtest.views(results),
        "past": top_pairs(Outlook.of(results, "test"), Selection(PAST_PAIRS)).to_pylist(),
        "health": corpus,
        "data": {
            **lists,
            **concept_pages(outlook, listed, COMMONEST_CONCEPTS),
            "forecaster": FORECASTER,
            "cutoffs": [str(cutoff) for cutoff in results.cutoffs.all],
            "charts": backtest.charts(Curves(results.tables.read("curves")), measured),
            "volume": corpus["volume"].to_dict("list"),
        },
    }


def render(facts: dict[str, Any]) -> str:
    """The page. Its policy lets only its own two scripts run, and lets nothing be fetched."""
    jinja = Environment(loader=PackageLoader(__package__, "assets"), autoescape=True, undefined=StrictUndefined)
    jinja.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    jinja.filters |= {"percent": percent, "count": "{:,}".format}
    scripts = [get_plotlyjs(), (files(__package__) / "assets" / "report.js").read_text(encoding="utf-8")]
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return jinja.get_template("report.html").render(facts, scripts=scripts, allowed_scripts=allowed)
