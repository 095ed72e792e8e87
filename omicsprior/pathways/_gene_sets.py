"""GSEABase collections."""

import tempfile
from os import PathLike
from pathlib import Path

import pandas as pd

from omicsprior.pathways import _bridge
from omicsprior.pathways._lookup import origin
from omicsprior.pathways._tidy import tidy, with_labels
from omicsprior.pathways._values import checked_confidence


def gene_sets(collection: object, *, confidence: float = 1.0) -> pd.DataFrame:
    """The sets of a GSEABase `GeneSetCollection`.

    Parameters
    ----------
    collection
        An rpy2 object, the path of an `.rds` file that holds one, or of an MSigDB `.xml` file.
    confidence
        The confidence of every member.

    Returns
    -------
    Columns `pathway`, `feature` (the collection's own identifiers), `confidence` and `origin`.
    """
    confidence = checked_confidence(confidence)
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(collection, str | PathLike):
            path = Path(collection).expanduser().resolve(strict=True)
        elif type(collection).__module__.startswith("rpy2"):
            path = Path(folder, "collection.rds")
            _bridge.save_r_object(collection, path)
        else:
            raise TypeError(f"Expected an rpy2 object or a path, not {type(collection).__name__}.")
        tables = _bridge.run_query("gene_sets", str(path))
    members = tidy(tables["members"].assign(confidence=confidence))
    return with_labels(members, origin=origin(tables, "GeneSetCollection"))
