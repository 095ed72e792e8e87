"""The data as the search sees them: every view Gaussian, in float32."""

from dataclasses import dataclass

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._engine.layout import Layout
from omicsprior._model.problem import Problem, View


@dataclass(frozen=True)
class Slab:
    """One view, on the rows that have it."""

    rows: Ints
    features: slice
    values: Floats
    squares: Floats
    n_samples: int
    binary: bool


@dataclass(frozen=True)
class Landscape:
    slabs: tuple[Slab, ...]
    design: Floats
    regression: Floats
    """The design's pseudo-inverse."""
    pattern_has_view: Floats
    pattern_rows: tuple[slice, ...]
    pattern_samples: Floats

    @property
    def rounding(self) -> float:
        """How far single precision can move the bound."""
        return 1e-8 * float(self.pattern_samples.sum()) * int(self.slabs[-1].features.stop)


def survey(problem: Problem, layout: Layout) -> Landscape:
    shapes = layout.shapes
    starts = shapes["pattern_start"] - 1
    has_view = shapes["pattern_has_view"]
    values = np.empty((shapes["n_rows"], problem.n_features), np.float32)
    values[:, shapes["direct_feature"] - 1] = layout.direct
    values[:, shapes["latent_feature"] - 1] = layout.outcome
    slabs = []
    for v, (view, features) in enumerate(zip(problem.views, problem.view_slices, strict=True)):
        rows = np.flatnonzero(np.repeat(has_view[:, v], np.diff(starts)))
        own = _stand_in(view, values[rows, features], shapes["log_size"][v, rows])
        slabs.append(
            Slab(
                rows,
                features,
                own,
                np.square(own).sum(axis=0),
                len(view.rows),
                view.likelihood == "binary",
            )
        )
    hidden = np.array(shapes["n_hidden"])
    return Landscape(
        slabs=tuple(slabs),
        design=shapes["design"].astype(np.float32),
        regression=np.linalg.pinv(shapes["design"]).astype(np.float32),
        pattern_has_view=has_view.astype(float),
        pattern_rows=tuple(map(slice, starts[:-1], starts[1:], strict=True)),
        pattern_samples=np.diff(starts) + (hidden > 0) * (hidden - problem.n_factors),
    )


def _stand_in(view: View, values: Floats, log_size: Floats) -> Floats:
    """Rough values of the latent layer. Means stand in for missing cells, in the search only."""
    if view.likelihood == "gaussian" and not np.isnan(values).any():
        return values
    if view.likelihood == "counts":
        expected = np.exp(log_size[:, None] + view.center)
        values = np.log((values + 1) / (expected + 1))
    present = ~np.isnan(values)
    values = np.where(present, values - np.nansum(values, axis=0) / present.sum(axis=0).clip(1), 0)
    if view.likelihood == "binary":
        values /= np.sqrt(np.square(values).mean(axis=0)).clip(0.1)
    return values.astype(np.float32)
