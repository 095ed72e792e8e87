"""From an organism's name to its OrgDb package."""

import re

_ORGDB = {
    name: f"org.{code}.db"
    for code, names in {
        "Hs.eg": ("human", "homo sapiens"),
        "Mm.eg": ("mouse", "mus musculus"),
        "Rn.eg": ("rat", "rattus norvegicus"),
        "Dr.eg": ("zebrafish", "danio rerio"),
        "Dm.eg": ("fly", "drosophila melanogaster"),
        "Ce.eg": ("worm", "caenorhabditis elegans"),
        "Sc.sgd": ("yeast", "saccharomyces cerevisiae"),
        "At.tair": ("arabidopsis", "arabidopsis thaliana"),
    }.items()
    for name in names
}


def orgdb(organism: str) -> str:
    """The OrgDb package of an organism, given by common name, Latin name or package name."""
    if not isinstance(organism, str):
        raise TypeError(f"organism must be a name, not {type(organism).__name__}.")
    if re.fullmatch(r"org\.[A-Za-z0-9.]+\.db", organism):
        return organism
    if package := _ORGDB.get(organism.lower().replace("_", " ")):
        return package
    raise ValueError(
        f"Unknown organism {organism!r}. Use one of {', '.join(list(_ORGDB)[::2])}, or the name "
        "of an OrgDb package, such as 'org.Ss.eg.db'."
    )


def human_or_mouse(organism: str, source: str) -> str:
    name = {"org.Hs.eg.db": "human", "org.Mm.eg.db": "mouse"}.get(orgdb(organism))
    if name is None:
        raise ValueError(f"{source} covers human and mouse only, not {organism!r}.")
    return name
