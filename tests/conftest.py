"""The messy study, fresh and analysed. Session-wide objects are shared: copy before changing."""

import pytest
from hypothesis import HealthCheck, settings

import omicsprior as op
from tests import messy as _messy

# No outcome may depend on luck, or on how busy the machine is.
settings.register_profile(
    "steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("steady")

QUICK = {"n_factors": 3, "max_sweeps": 1500, "n_jobs": 1, "progress": False}


@pytest.fixture
def messy():
    return _messy.messy_study()


@pytest.fixture
def messy_pathways():
    return _messy.messy_pathways()


@pytest.fixture(scope="session")
def fitted():
    """One fit, with a covariate and groups."""
    study = _messy.messy_study()
    op.tl.fit(study, _messy.messy_pathways(), covariates="batch", group="treated", **QUICK)
    return study


@pytest.fixture(scope="session")
def analysed(tmp_path_factory):
    """A sensitivity analysis with groups and a file of all draws."""
    study = _messy.messy_study()
    priors = {
        "normal tails": op.Prior(df=float("inf")),
        "<i>mixture</i> 1/2": op.Prior(membership="mixture"),
        "no enrichment": op.Prior(enrichment=1.05),
    }
    draws_file = tmp_path_factory.mktemp("analysed") / "all draws.h5"
    pathways = _messy.messy_pathways()
    op.tl.sensitivity(
        study, pathways, priors=priors, group="treated", draws_file=draws_file, **QUICK
    )
    return study


@pytest.fixture(scope="session")
def complete(analysed):
    """`analysed`, with tipping points and associations."""
    points = {"enrichment": [4, 6], "inclusion": [0.5, 2], "n_jobs": 1, "progress": False}
    study = op.tl.tipping(analysed, copy=True, **points)
    op.tl.associate(study, ["treated", "growth"])
    return study
