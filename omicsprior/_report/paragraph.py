"""The methods paragraph. Every number in it comes from the stored run."""

import math
from collections.abc import Iterator, Mapping

from anndata import AnnData
from mudata import MuData

from omicsprior._inputs.containers import ONLY_VIEW
from omicsprior._inputs.recipe import stored_selection
from omicsprior._model.prior import ByName, Prior
from omicsprior._model.prior_arrays import SPIKE_NARROWING
from omicsprior._posterior.judgement import MAX_PATHWAY_GAP, MAX_RHAT, MIN_ESS
from omicsprior._report.words import counted, listed
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior._verdicts.settings import describe
from omicsprior.pathways._gene_ids import GENE_IDS_TITLE
from omicsprior.pl._results import Results

_LIKELIHOODS = {"gaussian": "Gaussian", "binary": "probit", "counts": "Poisson log-normal"}
_UNKNOWN_SOURCE = "[name the source of the gene sets]"
_SAMPLERS = {"gibbs": "a collapsed Gibbs sampler written in Stan", "nuts": "Stan's NUTS sampler"}
_SPOKEN_FIELDS = (
    "enrichment",
    "scale",
    "learn_scale",
    "df",
    "learn_df",
    "inclusion",
    "inclusion_multiplier",
    "expression_level",
)


def methods(data: AnnData | MuData, *, key: str = DEFAULT_KEY) -> str:
    """A paragraph for the methods section of a paper, filled in from the stored run.

    Parameters
    ----------
    data
        An object that holds a result.
    key
        The name of the result in `uns`.
    """
    return paragraph(Results(data, key))


def paragraph(results: Results) -> str:
    parts = (_data, _pathways, _prior, _sampling, _sensitivity)
    return " ".join(sentence for part in parts for sentence in part(results))


def _data(results: Results) -> Iterator[str]:
    version = results.rows("versions", name="omicsprior")["version"].iloc[0]
    views = [_view(results, view) for view in results.views]
    yield (
        f"We fitted a Bayesian factor model with {counted(len(results.stored.factors), 'factor')} "
        f"to {counted(len(results.stored.samples), 'sample')}, using omicsprior {version}."
    )
    if len(views) == 1:
        yield f"The data had {views[0]}."
    else:
        named = (f"{name} ({text})" for name, text in zip(results.views, views, strict=True))
        yield f"The views were {listed(named)}."
    if (results.table("sample_views")["observed_share"] < 1).any():
        yield "Missing values were left out of the likelihood."
    if covariates := results.table("input_effects")["column"].unique().tolist():
        yield f"The model adjusted for {listed(covariates)}."
    if donor := results.options.get("donor"):
        yield f"The scores had a random effect of {donor}."


def _view(results: Results, view: str) -> str:
    features = results.rows("features", view=view)
    recipe = results.rows("input_views", view=view).iloc[0]
    present = (results.rows("sample_views", view=view)["observed_share"] > 0).sum()
    transform = "log1p" if recipe["transform"] == "lognorm" else recipe["transform"]
    steps = [
        stored_selection(results.stored, view),
        f"from the layer {recipe['layer']}" * bool(recipe["layer"]),
        _size_factors(recipe["size_factors"]),
        f"{transform}-transformed" * (transform != "none"),
        "standardised"
        * bool(recipe["likelihood"] == "gaussian" and (features["spread"] != 1).any()),
        f"with a {_LIKELIHOODS[recipe['likelihood']]} likelihood",
    ]
    where = f" in {counted(present, 'sample')}" * (len(results.views) > 1)
    return ", ".join([counted(len(features), "feature") + where, *filter(None, steps)])


def _size_factors(rule: str) -> str:
    source = "each sample's total" if rule == "total" else rule
    return f"adjusted for depth by {source}" * (rule != "none")


def _pathways(results: Results) -> Iterator[str]:
    table = results.table("pathways", REFERENCE)
    if table.empty:
        yield "No pathways were used."
        return
    origins = results.table("annotation_sources")["origin"].tolist()
    mappings = [origin for origin in origins if origin.startswith(GENE_IDS_TITLE)]
    sources = listed(origin for origin in origins if origin not in mappings) or _UNKNOWN_SOURCE
    members = len(results.table("annotation")[["view", "feature"]].drop_duplicates())
    yield (
        f"The prior used {counted(table['pathway'].nunique(), 'pathway')} from {sources}, "
        f"which covered {counted(members, 'feature')}."
    )
    if mappings:
        yield f"Gene names were matched through {mappings[0][0].lower()}{mappings[0][1:]}."


def _prior(results: Results) -> Iterator[str]:
    prior = _reference(results)
    family = "normal priors" if math.isinf(prior.df) else f"Student-t priors ({_tails(prior)})"
    scale = (
        f"a scale learned for each view and factor (half-normal with scale {_by_view(prior.scale)})"
        if prior.learn_scale
        else f"a fixed scale of {_by_view(prior.scale)}"
    )
    yield f"Loadings had {family} with {scale}."
    if results.table("scales", REFERENCE)["sparse"].any():
        informed = len(results.table("pathways", REFERENCE)) and prior.membership != "none"
        yield (
            "Where a factor's loadings in a view were clearly sparse, it was given a "
            f"spike-and-slab prior by empirical Bayes, with a spike {SPIKE_NARROWING} times "
            f"narrower than the slab{', whose odds an active pathway raised' if informed else ''}."
        )
    if prior.expression_level:
        yield "In expression views the scale could follow a feature's mean, by empirical Bayes."
    chances = results.table("pathways", REFERENCE)["prior"]
    if len(chances) and prior.membership != "none":
        chance = " to ".join(
            dict.fromkeys(f"{value:.2g}" for value in (chances.min(), chances.max()))
        )
        yield (
            f"Each pathway was active on each factor with prior probability {chance}, and then "
            "widened its members' prior variance, with an enrichment of "
            f"{_by_view(prior.enrichment)}."
        )
    usual = Prior(**{name: getattr(prior, name) for name in _SPOKEN_FIELDS})
    if usual != prior:
        yield f"The prior also had {describe(prior, usual)}."


def _tails(prior: Prior) -> str:
    if prior.tails_are_learned:
        return f"{prior.df:g} degrees of freedom, or fewer where learned in Gaussian views"
    return f"{prior.df:g} degrees of freedom"


def _reference(results: Results) -> Prior:
    return Prior.from_json(results.rows("settings", setting=REFERENCE)["prior"].iloc[0])


def _change(prior: Prior, reference: Prior) -> str:
    """The changes of the default grid in words, and any other by the name of its field."""
    kind = "hyperprior scale" if prior.learn_scale else "scale fixed at"
    if reference.tails_are_learned and not prior.learn_scale:
        kind = f"tails not learned and {kind}"
    odds = prior.inclusion_multiplier / reference.inclusion_multiplier
    phrases = {
        ("df",): "normal loadings" if math.isinf(prior.df) else _tails(prior),
        ("scale", "learn_scale"): f"{kind} {_by_view(prior.scale)}",
        ("enrichment",): f"enrichment {_by_view(prior.enrichment)}",
        ("inclusion_multiplier",): f"prior odds of a pathway multiplied by {odds:.3g}",
    }
    parts = []
    for names, phrase in phrases.items():
        undone = prior.replace(**{name: getattr(reference, name) for name in names})
        if undone != prior:
            parts.append(phrase)
        prior = undone
    return "; ".join(parts + [describe(prior, reference)] * (prior != reference))


def _by_view(value: ByName) -> str:
    if isinstance(value, Mapping):
        named = list(value) != [ONLY_VIEW]
        return listed(f"{number:.3g}" + f" for {view}" * named for view, number in value.items())
    return f"{value:.3g}"


def _sampling(results: Results) -> Iterator[str]:
    info, factors = results.stored.info, results.table("diagnostics", REFERENCE)
    yield (
        f"The posterior was sampled with {_SAMPLERS[info['method']]} ({info['chains']} chains of "
        f"{factors['sweeps'].iloc[0]:,} iterations, seed {info['seed']}), and the factors were "
        "matched across draws and chains."
    )
    yield (
        "Each chain started from its own random point, scattered about a mode found by a "
        "variational search."
    )
    gap = f", and its pathway probabilities agreed between chains within {MAX_PATHWAY_GAP}"
    failed = factors["factor"][~factors["converged"]]
    outcome = f"{listed(failed)} did not converge" if len(failed) else "all factors converged"
    yield (
        f"A factor counted as converged when 99% of its scores, and of its loadings in each view, "
        f"had R-hat ≤ {MAX_RHAT} and a bulk effective sample size ≥ {MIN_ESS}"
        f"{gap * bool(len(results.table('pathways', REFERENCE)))}; {outcome}."
    )


def _sensitivity(results: Results) -> Iterator[str]:
    if "claims" not in results.stored:
        yield "Sensitivity to the prior was not assessed."
        return
    settings = results.table("settings").set_index("setting").loc[results.stored.settings[1:]]
    named = (
        f"{name} ({_change(Prior.from_json(text), _reference(results))})"
        for name, text in settings["prior"].items()
    )
    yield (
        f"The model was refitted under {counted(len(settings), 'other prior')}"
        + f": {listed(named)}" * bool(len(settings))
        + "."
    )
    if later := listed(settings.index[settings["role"] == "added later"]):
        yield f"Added after the first results were seen: {later}."
    if flagged := listed(settings.index[settings["implausible"]]):
        yield f"Implausible for the data, and so giving no verdict: {flagged}."
    limit, verdicts = results.thresholds, results.table("claims")["verdict"]
    yield (
        f"By thresholds fixed before fitting, a claim needed a posterior probability above "
        f"{limit['claim']:g} under the reference prior (for a feature, of a loading beyond "
        f"±{limit['delta']:g}), and held under another prior while that stayed above "
        f"{limit['hold']:g}; a factor held while its loading cosine and score correlation reached "
        f"{limit['same_factor']:g}, and a size while its ratio to the reference lay between "
        f"{1 - limit['size_change']:.3g} and {1 / (1 - limit['size_change']):.3g}."
    )
    counts = verdicts.astype(str).value_counts()
    yield (
        f"Of {counted(len(verdicts), 'claim')}, we found {counts.get('robust', 0):,} robust to the "
        f"priors tried, {counts.get('sensitive', 0):,} sensitive (failing under some prior by more "
        f"than {limit['mc_errors']:g} Monte Carlo errors) and {counts.get('unresolved', 0):,} "
        "unresolved (not converged, ambiguously matched, or too close to a threshold)."
    )
