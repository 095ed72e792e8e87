import numpy as np
import pandas as pd

from omicsprior._annotation import annotate
from omicsprior._model.problem import View


def annotated(views, pathways, *, var=None, min_size=1, **options):
    """Annotate views given as lists of feature names. `var` adds columns, by view."""
    tables = {name: pd.DataFrame((var or {}).get(name), index=views[name]) for name in views}
    return annotate(list(map(_view, views.items())), tables, pathways, min_size=min_size, **options)


def _view(item):
    name, features = item
    ones = np.ones(len(features))
    features = np.array(features, object)
    return View(name, "gaussian", features, np.arange(1), ones[None], ones, ones, np.zeros(1))


def members(annotation, views):
    """For each pathway, the confidence of each feature name."""
    features = np.concatenate(list(views.values()))
    found = {name: {} for name in annotation.names}
    for g, i, q in zip(annotation.pathway, annotation.feature, annotation.confidence, strict=True):
        found[annotation.names[g]][features[i]] = q
    return found
