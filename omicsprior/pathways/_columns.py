"""The names under which users' tables hold each column."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_GENE = (
    *("gene", "genes", "genesymbol", "symbol", "genename", "hgncsymbol", "target"),
    *("geneid", "ensemblgene", "ensemblgeneid", "ensembl", "entrezgene", "entrezid"),
)


@dataclass(frozen=True)
class Layout:
    """For each role, the headings that can fill it, best first. The first two roles are needed."""

    headings: Mapping[str, tuple[str, ...]]

    @property
    def keys(self) -> list[str]:
        return list(self.headings)[:2]

    def locate(self, header: Iterable[object]) -> dict[str, int]:
        """The position of each role that a header fills. Letter case and punctuation are free."""
        plain = [re.sub(r"[\W_]", "", str(heading)).lower() for heading in header]
        found = {}
        for role, headings in self.headings.items():
            heading = next((heading for heading in headings if heading in plain), None)
            if plain.count(heading or "?") > 1:
                raise ValueError(f"Several columns are named {heading!r}. Keep one of them.")
            if heading:
                found[role] = plain.index(heading)
        return found

    def fits(self, header: Iterable[object]) -> bool:
        return set(self.keys) <= set(self.locate(header))

    def missing_columns(self, header: Iterable[object]) -> ValueError:
        first, second = self.keys
        return ValueError(
            f"The table needs a header with columns named {first!r} and {second!r}, and one row "
            f"for each pair; it has {[str(heading)[:40] for heading in header][:8]}."
        )


PATHWAYS = Layout(
    {
        "pathway": (
            *("pathway", "pathways", "pathwayname", "geneset", "gsname", "set", "term"),
            *("source", "tf"),
        ),
        "feature": ("feature", "features", *_GENE),
        "confidence": ("confidence",),
        "sign": ("sign", "mor"),
        "weight": ("weight",),
        "id": ("id",),
        "organism": ("organism",),
        "origin": ("origin",),
    }
)

FEATURE_MAP = Layout(
    {
        "feature": ("feature", "features", "peak", "cpg", "probe", "antibody", "source"),
        "gene": _GENE,
        "confidence": ("confidence",),
    }
)
