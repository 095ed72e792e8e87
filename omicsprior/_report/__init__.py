"""The HTML report, and the methods paragraph in it."""

from omicsprior._report.page import HTML_SUFFIXES, report
from omicsprior._report.paragraph import methods

__all__ = ["HTML_SUFFIXES", "methods", "report"]
