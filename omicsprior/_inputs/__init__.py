"""From an AnnData or MuData to the plain-array problem that is fitted."""

from omicsprior._inputs.containers import modalities
from omicsprior._inputs.options import InputOptions
from omicsprior._inputs.recipe import Recipe
from omicsprior._inputs.study import Study, read_study

__all__ = ["InputOptions", "Recipe", "Study", "modalities", "read_study"]
