"""What every plot has in common."""

import inspect

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.text import Text

import omicsprior as op
from omicsprior.pl._parts import wrapped
from tests.messy import GROWTH
from tests.pl.awkward import FEATURE, PATHWAY, SETTING, VIEW, with_awkward_names, with_column

NEEDS_AN_ANALYSIS = {"alignment", "claims", "fates", "loadings_across_settings", "tipping"}
PANELS = {"tipping": 2, "traces": 6}


def call(name, study, setting="normal tails", **options):
    plot = getattr(op.pl, name)
    second = list(inspect.signature(plot).parameters)[1]
    return plot(
        study,
        *{"factor": [1], "setting": [setting] * (name == "alignment")}.get(second, []),
        **options,
    )


def shown_text(figure):
    """Without the spaces and line breaks that wrapping changes."""
    return ["".join(text.get_text().split()) for text in figure.findobj(Text)]


@pytest.mark.parametrize("name", op.pl.__all__)
def test_draws_on_the_given_axes_and_changes_nothing_else(name, complete):
    figure, axes = pyplot.subplots(1, PANELS.get(name, 1))
    before = dict(matplotlib.rcParams)
    drawn = call(name, complete, ax=axes)
    assert list(np.ravel(drawn)) == list(np.ravel(axes))
    assert all(ax.has_data() for ax in np.ravel(axes))
    assert pyplot.get_fignums() == [figure.number]
    assert dict(matplotlib.rcParams) == before


@pytest.mark.filterwarnings("error::UserWarning", "ignore:var_names")
@pytest.mark.parametrize("name", op.pl.__all__)
def test_awkward_names_are_drawn_and_everything_fits(name, complete, tmp_path):
    call(name, with_awkward_names(complete), SETTING, save=tmp_path / "plot.png")
    assert pyplot.get_fignums() == []
    pixels = pyplot.imread(tmp_path / "plot.png")
    assert pixels.min() < 1
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 1, "something runs off the edge"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pathways", [PATHWAY, GROWTH]),
        ("loadings", [PATHWAY, FEATURE]),
        ("fates", [SETTING]),
        ("overview", [VIEW]),
    ],
)
def test_names_are_kept_whole(name, expected, complete):
    texts = shown_text(call(name, with_awkward_names(complete)).figure)
    assert all("".join(text.split()) in texts for text in expected)


@settings(max_examples=200)
@given(st.text(st.sampled_from("ab_ /-$é\n"), max_size=220), st.integers(5, 60))
def test_wrapping_loses_nothing_and_keeps_to_the_width(name, width):
    lines = wrapped(name, width).split("\n")
    assert "".join("".join(lines).split()) == "".join(name.split())
    assert max(map(len, lines)) <= width


@pytest.mark.parametrize("name", op.pl.__all__)
def test_a_single_fit_is_plotted_or_told_what_to_run(name, fitted):
    if name in NEEDS_AN_ANALYSIS:
        with pytest.raises(ValueError, match=r"Run `op\.tl\.(sensitivity|tipping)`"):
            call(name, fitted)
        assert pyplot.get_fignums() == []
    else:
        assert isinstance(np.ravel(call(name, fitted))[0], Axes)


@pytest.mark.parametrize("name", sorted(set(op.pl.__all__) - {"overview", "covariance"}))
def test_a_factor_that_has_not_converged_is_marked(name, complete):
    for converged in (True, False):
        drawn = call(name, with_column(complete, "diagnostics", converged=converged))
        text = " ".join(shown_text(np.ravel(drawn)[0].figure))
        assert ("converged" in text) != converged


def test_show_shows_and_returns_nothing(fitted, monkeypatch):
    shown = []
    monkeypatch.setattr(pyplot, "show", lambda: shown.append(True))
    assert isinstance(op.pl.overview(fitted, show=False), Axes)
    assert not shown
    assert op.pl.overview(fitted, show=True) is None
    assert shown


@pytest.mark.parametrize(
    ("plot", "message"),
    [
        (lambda data: op.pl.scores(data, 0), "from 1 to 3"),
        (lambda data: op.pl.scores(data, True), "no factor"),
        (lambda data: op.pl.scores(data, 1, by="absent"), "no column 'absent'"),
        (lambda data: op.pl.scores(data, 1, setting="absent"), "no setting"),
        (lambda data: op.pl.loadings(data, 1, view="atac"), "no view 'atac'"),
        (lambda data: op.pl.loadings(data, 1, pathway="absent"), "no pathway 'absent'"),
        (lambda data: op.pl.loadings(data, 1, gene_symbols="absent"), "`var` column"),
        (lambda data: op.pl.loadings(data, 1, n_top=0), "at least 1"),
        (lambda data: op.pl.alignment(data, "reference"), "other than the reference"),
        (lambda data: op.pl.traces(data, 1, ax=pyplot.gca()), "6 axes"),
        (lambda data: op.pl.claims(data, kind="gene"), "no kind 'gene'"),
        (lambda data: op.pl.overview(data, key="other"), "no result"),
    ],
)
def test_bad_arguments_are_named(plot, message, complete):
    with pytest.raises(ValueError, match=message):
        plot(complete)
