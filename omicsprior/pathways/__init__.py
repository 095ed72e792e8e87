"""Sources of pathways. Each returns a long table: `pathway`, `feature`, `confidence`."""

from omicsprior.pathways._bridge import BioconductorUnavailable
from omicsprior.pathways._gene_ids import gene_ids
from omicsprior.pathways._gene_sets import gene_sets
from omicsprior.pathways._go import GO_EVIDENCE, go
from omicsprior.pathways._kegg import kegg
from omicsprior.pathways._merge import merge
from omicsprior.pathways._progeny import progeny
from omicsprior.pathways._reactome import reactome
from omicsprior.pathways._read import read, table
from omicsprior.pathways._regulons import regulons
from omicsprior.pathways._values import GRADES

__all__ = [
    "GO_EVIDENCE",
    "GRADES",
    "BioconductorUnavailable",
    "gene_ids",
    "gene_sets",
    "go",
    "kegg",
    "merge",
    "progeny",
    "reactome",
    "read",
    "regulons",
    "table",
]
