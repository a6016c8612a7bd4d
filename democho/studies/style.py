"""What a study's figures have in common."""

import textwrap
from collections.abc import Mapping

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from democho.figures import palette
from democho.studies.results import Results


def method_colour(results: Results, method: str) -> str:
    return palette.state_colour(results.study.methods.index(method))


def add_legend(figure: Figure, entries: Mapping[str, Artist]) -> None:
    labels = [textwrap.fill(f" {label}", 30) for label in entries]  # matplotlib hides those that start with _
    columns = max(1, int(figure.get_figwidth() // 2))
    figure.legend(entries.values(), labels, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)
