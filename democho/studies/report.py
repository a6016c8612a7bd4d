"""All that a study writes at its end."""

import base64
import warnings
from pathlib import Path

import matplotlib
import numpy as np
from jinja2 import PackageLoader
from markupsafe import Markup

from democho.core.files import write_file
from democho.figures import palette
from democho.figures.charts import save_figure
from democho.runs.report.page import STATIC, templates
from democho.studies import figures as charts
from democho.studies.records import MODELS
from democho.studies.results import Results
from democho.studies.tables import TABLES, write_tables

REPORT = "report.html"


def write_results(results: Results, folder: Path) -> None:
    write_tables(results, folder)
    for pattern in "boxplots", "boxplots-*", "ranks", "budget", "weights-*":  # the study may have had other parts
        for outdated in (folder / "figures").glob(f"{pattern}.p??"):
            outdated.unlink()
    pictures = _write_figures(results, folder / "figures") if results.outcomes else {}
    page = templates().overlay(loader=PackageLoader("democho.studies")).get_template("study.html")
    html = page.render(
        results=results,
        study=results.study,
        pictures=pictures,
        models=MODELS,
        charts=charts,
        tables=TABLES,
        quartiles=lambda values: np.quantile(values, [0.25, 0.5, 0.75]),
        style=Markup(palette.css() + (STATIC / "base.css").read_text("utf-8")),
    )
    write_file(folder / REPORT, html)


def _write_figures(results: Results, folder: Path) -> dict[str, str]:
    """Gives each PNG in base64, as the page needs no other file."""
    pictures = {}
    with matplotlib.rc_context(charts.PLAIN_TEXT), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for name, figure in charts.figures(results):
            save_figure(figure, folder / name)
            pictures[name] = base64.b64encode((folder / f"{name}.png").read_bytes()).decode()
    return pictures
