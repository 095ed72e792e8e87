"""Plots of a stored result. None needs Stan, R or the measurements.

Every plot takes these keywords:

key
    The name of the result in `uns`.
ax
    Axes to draw on; a list of them for a plot with several panels.
show
    Show the figure and return None. By default the axes are returned, and a new figure is shown if
    it is not saved and the backend has windows.
save
    A file to write, such as "figure.pdf".

A `factor` is a name, such as "Factor1", or a number counted from 1.
"""

from omicsprior.pl._alignment import alignment
from omicsprior.pl._claims import claims
from omicsprior.pl._covariance import covariance
from omicsprior.pl._fates import fates
from omicsprior.pl._loadings import loadings
from omicsprior.pl._loadings_across_settings import loadings_across_settings
from omicsprior.pl._overview import overview
from omicsprior.pl._pathways import pathways
from omicsprior.pl._prior_posterior import prior_posterior
from omicsprior.pl._scores import scores
from omicsprior.pl._tipping import tipping
from omicsprior.pl._traces import traces
from omicsprior.pl._variance_explained import variance_explained

__all__ = [
    "alignment",
    "claims",
    "covariance",
    "fates",
    "loadings",
    "loadings_across_settings",
    "overview",
    "pathways",
    "prior_posterior",
    "scores",
    "tipping",
    "traces",
    "variance_explained",
]
