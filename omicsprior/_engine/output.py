"""Read what a block prints. See stan/functions/output.stan and stan/sweep/record.stan."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from omicsprior._arrays import Floats, Ints

type Arrays = dict[str, np.ndarray]

_PLACES = np.array([1e5, 1e4, 1e3, 1e2, 1e1, 1, 0], np.float32)  # the last is the separator
_ZERO = 550_000 + 111_111 * ord("0")
_STEPS = 440_000
_AS_PRINTED = ("scores", "moments", "df", "standout_odds", "log_odds", "donor_effects")


@dataclass(frozen=True)
class Sizes:
    rows: int
    features: int
    views: int
    factors: int
    effects: int
    pathways: int
    donors: int
    entries: int

    def printed(self) -> dict[str, tuple[int, int]]:
        """(length, columns) of each part of a draw, in order."""
        return {
            "scores": (self.rows, self.factors),
            "moments": (2, self.factors),
            "coefficients": (self.features, self.effects + self.factors),
            "log_noise": (self.features, 1),
            "log_scale": (self.views, self.factors),
            "df": (self.views, self.factors),
            "standout_odds": (self.views, self.factors),
            "log_odds": (self.pathways, self.factors),
            "donor_share": (self.factors, 1),
            "donor_effects": (self.donors, self.factors),
            "step_size": (1, 1),
        }


def _decode(line: bytes, columns: Floats) -> None:
    """Fill `columns`, which has a row for each column that was printed. A bare mark gives NaN."""
    if b"]" not in line:
        columns.fill(np.nan)
        return
    closing = line.index(b"]")
    largest = np.fromstring(line[2:closing], np.float32, sep=",")
    digits = np.frombuffer(line, np.uint8, 7 * columns.size, closing + 2)
    np.matmul(digits.reshape(-1, 7).astype(np.float32), _PLACES, out=columns.reshape(-1))
    columns -= _ZERO
    columns *= largest[:, None] / _STEPS


def _integers(line: bytes) -> Ints:
    return np.fromstring(line.strip(b"@[]\r\n"), np.int32, sep=",")


def read_block(lines: Iterable[bytes], sizes: Sizes, n_draws: int) -> Arrays:
    """The kept states, each with the draw first, then `times_picked` and the last `picked`."""
    wanted = (line for line in lines if line.startswith(b"@"))
    columns = {
        name: np.empty((n_draws, width, length), np.float32)
        for name, (length, width) in sizes.printed().items()
    }
    active = np.zeros((n_draws, sizes.factors, sizes.pathways), bool)
    for draw in range(n_draws):
        for part in columns.values():
            _decode(next(wanted), part[draw])
        active[draw].flat[_integers(next(wanted))] = True
    times_picked = np.empty((1, sizes.entries), np.float32)
    _decode(next(wanted), times_picked)
    block = {name: part.swapaxes(1, 2) for name, part in columns.items()}
    return {
        **{name: block[name] for name in _AS_PRINTED},
        "effects": block["coefficients"][..., : sizes.effects],
        "loadings": block["coefficients"][..., sizes.effects :],
        "noise": np.exp(block["log_noise"][..., 0]),
        "scale": np.exp(block["log_scale"]),
        "active": active.swapaxes(1, 2),
        "donor_share": block["donor_share"][..., 0],
        "step_size": block["step_size"][:, 0, 0],
        "times_picked": times_picked[0].round(),
        "picked": _integers(next(wanted)),
    }
