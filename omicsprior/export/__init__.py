"""Results in other tools' formats."""

from omicsprior.export._csv import csv
from omicsprior.export._mofa_hdf5 import mofa_hdf5
from omicsprior.export._mofa_slots import mofa_slots

__all__ = ["csv", "mofa_hdf5", "mofa_slots"]
