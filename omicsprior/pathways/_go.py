"""Gene Ontology terms, with confidences from evidence codes."""

from collections.abc import Mapping
from types import MappingProxyType

import pandas as pd

from omicsprior.pathways._gene_ids import from_orgdb
from omicsprior.pathways._lookup import look_up
from omicsprior.pathways._organisms import orgdb
from omicsprior.pathways._values import changed_rule

GO_EVIDENCE: Mapping[str, float] = MappingProxyType(
    dict.fromkeys(("EXP", "IDA", "IPI", "IMP", "IGI", "IEP"), 1.0)
    | dict.fromkeys(("HTP", "HDA", "HMP", "HGI", "HEP"), 0.8)
    | dict.fromkeys(("IBA", "IBD", "IKR", "IRD", "TAS", "IC"), 0.8)
    | dict.fromkeys(("ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "NAS"), 0.6)
    | {"IEA": 0.4, "ND": 0.0}
)
"""The confidence given to each GO evidence code."""


def go(
    ontology: str = "BP",
    *,
    organism: str = "human",
    evidence: Mapping[str, float] | None = None,
    refresh: bool = False,
) -> pd.DataFrame:
    """Gene Ontology terms, from an OrgDb and GO.db.

    A gene annotated to a term belongs to all the term's ancestors. Its confidence in a term is
    that of its best evidence there or below: 1 for experiments, 0.8 for high-throughput,
    phylogenetic and traceable curation, 0.6 for other reviewed evidence, 0.4 for electronic.

    Parameters
    ----------
    ontology
        `"BP"`, `"MF"` or `"CC"`.
    organism
        A common name, a Latin name, or the name of any OrgDb package.
    evidence
        Changes to :data:`GO_EVIDENCE`. `{"IEA": 0}` leaves electronic annotations out.
    refresh
        Ask R again even if the answer is cached.

    Returns
    -------
    Columns `pathway`, `feature` (symbol), `confidence`, `id`, `organism` and `origin`.
    """
    ontology = str(ontology).upper()
    if ontology not in {"BP", "MF", "CC"}:
        raise ValueError(f"ontology must be 'BP', 'MF' or 'CC', not {ontology!r}.")
    rule = changed_rule(GO_EVIDENCE, evidence, "evidence")
    tables = look_up("go", orgdb(organism), refresh=refresh)
    direct = tables["members"]
    # A code newer than our table counts as unreviewed.
    confidence = direct["evidence"].astype(object).map(rule).fillna(rule["IEA"])
    direct = direct.assign(confidence=confidence)[confidence > 0]
    terms = tables["terms"][tables["terms"]["ontology"] == ontology]
    lineage = tables["lineage"].merge(terms, on="id").astype({"id": "category"})
    members = direct.merge(lineage, on="term")[["pathway", "feature", "confidence", "id"]]
    return from_orgdb(members, tables, f"GO {ontology}", organism)
