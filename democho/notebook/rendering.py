"""The templates of a cell's output, which can use the report's."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader

from democho.runs.report.page import templates


@cache
def cell_templates() -> Environment:
    loaders = [PackageLoader("democho.notebook"), PackageLoader("democho.runs.report")]
    return templates().overlay(loader=ChoiceLoader(loaders))
