"""The figures and tables of each part of the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from omicsprior import pl
from omicsprior._report import tables
from omicsprior._report.figures import Picture, picture
from omicsprior._report.headline import Story
from omicsprior._report.tables import Table
from omicsprior._store import REFERENCE
from omicsprior.pl._results import Results

_MAX_PANELS = 3


@dataclass(frozen=True)
class Section:
    pictures: list[Picture] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    """By title."""


def overview(results: Results) -> Section:
    pictures = [
        picture("The samples that each view holds.", pl.overview, results),
        picture("The variance that each factor explains.", pl.variance_explained, results),
    ]
    if "variance_by_group" in results.stored:
        caption = "Variance explained within each group."
        pictures.append(picture(caption, pl.variance_explained, results, by_group=True))
    if len(results.table("pathways", REFERENCE)):
        caption = "The probable pathways of each factor, under the reference prior."
        pictures.append(picture(caption, pl.pathways, results))
    if "claims" not in results.stored:
        return Section(pictures)
    pictures.append(picture("What became of each factor under each prior.", pl.fates, results))
    pictures.append(picture("The verdicts on each factor's claims.", pl.claims, results))
    listed = {
        "The priors tried": tables.settings_table(results),
        "Factors that appear only under another prior": tables.new_factors_table(results),
    }
    return Section(pictures, listed)


def factor(story: Story, by: Sequence[str]) -> Section:
    results, name = story.results, story.name
    if story.status == "empty":
        return Section()
    listed = {
        "Pathways with a probability of 0.05 or more": tables.pathways_table(
            results, name, story.claims
        ),
        "Largest loadings": tables.loadings_table(results, name, story.views),
    }
    if "claims" in results.stored:
        listed["Under each prior"] = tables.fates_table(results, name)
    if "tipping_ranges" in results.stored:
        listed["Where the pathway claims hold"] = tables.tipping_table(results, name)
    if "associations" in results.stored:
        listed["Associations"] = tables.associations_table(results, name)
    return Section(list(_factor_pictures(story, by)), listed)


def _factor_pictures(story: Story, by: Sequence[str]) -> Iterator[Picture]:
    results, name = story.results, story.name
    caption = (
        "Largest loadings with 95% intervals. Loadings in the grey band are too small to matter."
    )
    yield picture(caption, pl.loadings, results, name, view=story.views[:_MAX_PANELS], n_top=12)
    columns: Sequence[str | None] = [*by] or [None]
    for column in columns:
        yield picture("Scores with 95% intervals.", pl.scores, results, name, by=column)
    if story.status == "not converged":
        return
    if len(results.stored.settings) > 1:
        caption = "Largest loadings under each prior."
        yield picture(caption, pl.loadings_across_settings, results, name, n_top=8)
    if "tipping" in results.stored and len(results.rows("tipping", factor=name)):
        caption = "Where the pathway claims tip. A claim holds above the dashed line."
        yield picture(caption, pl.tipping, results, name)


def diagnostics(results: Results) -> Section:
    factors = results.table("diagnostics", REFERENCE)
    alive = factors[factors["alive"]] if factors["alive"].any() else factors
    worst, first = alive["factor"].iloc[alive["rhat"].fillna(0).argmax()], alive["factor"].iloc[0]
    pictures = [
        picture(
            f"The chains of {worst}, which has the worst R-hat. Chains that agree overlap and "
            "have flat rank histograms.",
            pl.traces,
            results,
            worst,
        ),
        picture(
            "Correlations between features. Points near the line are reproduced by the model.",
            pl.covariance,
            results,
        ),
        picture(
            f"The spread of the loadings of {first}, before and after seeing the data.",
            pl.prior_posterior,
            results,
            first,
        ),
    ]
    return Section(pictures, {"Convergence of every fit": tables.convergence_table(results)})
