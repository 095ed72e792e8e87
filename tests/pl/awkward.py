"""A stored result whose names would be markup or maths if they were not kept as text."""

import pandas as pd

from tests.messy import RESPONSE

PATHWAY = "</td><script>document.title='run'</script><img src=x> $\\nosuch{$ & \"5' end\""
FEATURE = "$_^$<u>gene</u>"
SETTING = "_$\\bad$ <i>prior</i>"
VIEW = "<s>rna</s> $^$"
_RENAMED = {RESPONSE: PATHWAY, "GENE3": FEATURE, "normal tails": SETTING, "rna": VIEW}


def with_awkward_names(study):
    """A copy in which the stored tables, and the sentences in them, use the names above."""

    def renamed(text):
        if not isinstance(text, str) or text in _RENAMED:
            return _RENAMED.get(text, text)
        return text.replace(RESPONSE, PATHWAY).replace("normal tails", SETTING)

    study = study.copy()
    for table in study.uns["omicsprior"].values():
        if isinstance(table, pd.DataFrame):
            for name in table.select_dtypes("category"):
                table[name] = table[name].cat.rename_categories(renamed)
    return study


def with_column(study, table, **values):
    """A copy in which whole columns of one stored table are set by hand."""
    study = study.copy()
    study.uns["omicsprior"][table] = study.uns["omicsprior"][table].assign(**values)
    return study
