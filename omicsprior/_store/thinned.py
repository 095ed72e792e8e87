"""The reference's draws inside the object: thinned to a size, a matrix for each quantity."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from omicsprior._arrays import Ints
from omicsprior._posterior.draws import Draws, spaced
from omicsprior._posterior.fit import Fit

MAX_DRAWS_MB = 32.0
_MIN_PER_CHAIN = 4


def draw_matrices(fit: Fit, max_megabytes: float) -> dict[str, NDArray[Any]]:
    """Rows are draws, chain after chain; a row holds the quantity's elements in C order.

    Quantities with no elements are left out, because R's readers stumble on empty matrices.
    """
    parts = {part.name: getattr(fit.draws, part.name) for part in fields(Draws)}
    length = fit.draws.noise.shape[1]
    size = sum(values.nbytes for values in parts.values())
    kept = spaced(length, max(_MIN_PER_CHAIN, int(length * min(1, max_megabytes * 1e6 / size))))
    matrices = {
        f"draws_{name}": _as_rows(values, kept) for name, values in parts.items() if values.size
    }
    if "draws_active" in matrices:
        matrices["draws_active"] = matrices["draws_active"].astype(np.int8)
    return matrices | {"score_rows": fit.score_rows.astype(np.int32)[:, None]}


def _as_rows(values: NDArray[Any], kept: Ints) -> NDArray[Any]:
    rows = np.array([chain[draw] for chain in values for draw in kept])
    return rows.reshape(len(rows), -1)


def read_draws(arrays: Mapping[str, Any], n_chains: int, n_factors: int) -> Draws:
    rows, n_features = np.shape(arrays["draws_noise"])
    last = {"noise": n_features, "effects": np.shape(arrays["draws_effects"])[1] // n_features}
    vectors = ("noise", "raw_score_mean", "raw_score_sd", "donor_share")

    def unfolded(name: str) -> Any:
        matrix = arrays.get(f"draws_{name}", np.zeros((rows, 0)))
        matrix = np.array(matrix, bool if name == "active" else np.float32)
        width = last.get(name, n_factors)
        shape = [width] if name in vectors else [matrix.shape[1] // width, width]
        return matrix.reshape(n_chains, rows // n_chains, *([] if name == "log_density" else shape))

    return Draws(**{part.name: unfolded(part.name) for part in fields(Draws)})
