"""Linking the features of one view to the genes that its pathways list."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from omicsprior._annotation.identifiers import kind_of, to_symbols, without_version
from omicsprior._arrays import Names
from omicsprior._messages import a_few
from omicsprior.pathways._values import as_names

_GENE_COLUMNS = re.compile(
    r"(gene|hgnc|mgi|feature|externalgene)?(symbol|name)s?|genes?|geneids?"
    r"|(ensembl|entrez)(gene)?(ids?)?"
)
_HARDLY_ANY = 0.03
_FEW = 0.15
_PANEL_SIZE = 500


@dataclass(frozen=True, eq=False)
class Links:
    """One way of naming a view's features, and the pathway genes that it reaches."""

    label: str
    names: pd.DataFrame
    """`feature` (position in the view), `name` and `confidence`."""
    genes: pd.Series
    """The gene names of the view's pathways."""
    features: Names
    synonyms: pd.DataFrame | None = None
    """Further pairs of a `name` and a `gene` (position in `genes`), from the OrgDb."""
    ambiguous: list[str] = field(default_factory=list)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The rows of `names` that reach a pathway's gene, with its position as `gene`."""
        listed = pd.concat([self._listed, self.synonyms]).drop_duplicates()
        return self.names.merge(listed, on="name")

    @property
    def _listed(self) -> pd.DataFrame:
        return pd.DataFrame({"name": self.genes, "gene": np.arange(len(self.genes))})

    @property
    def n_features(self) -> int:
        return len(self.features)

    @property
    def n_matched(self) -> int:
        return int(self.pairs["feature"].nunique())

    @property
    def overlap(self) -> float:
        """The share matched on the smaller side: a few sets cover little of a genome."""
        return max(self.n_matched / self.n_features, self.pairs["gene"].nunique() / len(self.genes))

    @cached_property
    def differs_in_case(self) -> bool:
        """Whether most matches are lost to letter case, as between mouse and human."""
        alike = self.names["name"].str.upper().isin(self.genes.str.upper())
        return bool(self.names.loc[alike, "feature"].nunique() > 3 * self.n_matched + 2)

    @property
    def is_usable(self) -> bool:
        """False if the matches are so few that they are likely accidents."""
        return self.overlap >= _HARDLY_ANY and not self.differs_in_case

    @cached_property
    def kind(self) -> str | None:
        return kind_of(self.names["name"])

    def can_use_orgdb(self) -> bool:
        return self.kind == "id" or bool(self.kind and kind_of(self.genes))

    def needs_orgdb(self) -> bool:
        """Whether plain matching did badly, or left gaps in a panel, where aliases are usual."""
        if self.overlap < _FEW:
            return True
        return self.n_features <= _PANEL_SIZE and self.overlap < 1 and self.kind == "symbol"

    def __str__(self) -> str:
        """How well the view matched, with names from each side."""
        shown = self.names["name"] if len(self.names) else self.features
        cause = " They differ in letter case, as mouse and human symbols do." * self.differs_in_case
        return (
            f"{self.n_matched} of {self.n_features} features match a pathway gene by {self.label}. "
            f"It has {a_few(shown)}; the pathways have {a_few(self.genes)}.{cause}"
        )

    def through(self, ids: pd.DataFrame) -> Links:
        """Also link names that stand for the same official symbol."""
        ours, ambiguous = to_symbols(self.names["name"], ids)
        theirs, also_ambiguous = to_symbols(self.genes, ids)
        theirs = theirs.merge(self._listed, on="name")[["symbol", "gene"]]
        return replace(
            self,
            label=f"{self.label} and the OrgDb",
            synonyms=ours.merge(theirs, on="symbol")[["name", "gene"]],
            ambiguous=ambiguous + also_ambiguous,
        )


def plain_links(
    features: Names,
    var: pd.DataFrame,
    genes: pd.Index,
    column: str | None,
    feature_map: pd.DataFrame | None,
) -> list[Links]:
    """Every naming of the features that is worth trying, their own names first."""
    own = {"feature names": pd.Series(features)}
    columns = [column] if column else [name for name in var if _holds_genes(name)]
    others = {f"var[{name!r}]": var[name] for name in columns}
    namings = {
        label: _name_table(names) for label, names in (others if column else own | others).items()
    }
    if feature_map is not None:
        mapped = [_through_map(names, feature_map) for names in namings.values()]
        namings = {"feature_map": max(mapped, key=len)}
    listed = without_version(pd.Series(genes, dtype=str))
    return [Links(label, names, listed, features) for label, names in namings.items()]


def best_of(namings: list[Links]) -> Links:
    """The first naming, unless another matches over twice as many features."""
    most = max(namings, key=lambda links: links.n_matched)
    return most if most.n_matched > 2 * namings[0].n_matched else namings[0]


def _holds_genes(column: object) -> bool:
    return bool(_GENE_COLUMNS.fullmatch(re.sub(r"[\W_]", "", str(column)).lower()))


def _name_table(names: pd.Series) -> pd.DataFrame:
    text = pd.Series(as_names(names)).dropna().astype(str)
    table = pd.DataFrame({"feature": text.index, "name": without_version(text)})
    return table.assign(confidence=1.0)


def _through_map(names: pd.DataFrame, feature_map: pd.DataFrame) -> pd.DataFrame:
    feature_map = feature_map[feature_map["confidence"] > 0]
    key, gene = (without_version(feature_map[side].astype(str)) for side in ("feature", "gene"))
    targets = pd.DataFrame({"key": key, "name": gene, "confidence": feature_map["confidence"]})
    keys = pd.DataFrame({"feature": names["feature"], "key": names["name"]})
    return keys.merge(targets, on="key").drop(columns="key")
