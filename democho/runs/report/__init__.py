"""report.html, and the figures that it shares with the studio."""

from democho.runs.report.page import render_report

__all__ = ["render_report"]
