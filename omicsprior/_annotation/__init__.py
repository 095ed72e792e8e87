"""From pathway tables and feature names to the model's `Annotation`."""

from omicsprior._annotation.build import annotate
from omicsprior._annotation.options import AnnotationOptions, Pathways
from omicsprior._annotation.report import AnnotationReport

__all__ = ["AnnotationOptions", "AnnotationReport", "Pathways", "annotate"]
