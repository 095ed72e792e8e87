"""Read what a block prints. See stan/functions/output.stan and stan/sweep/record.stan."""

from dataclasses import dataclass

import numpy as np

from omicsprior._arrays import Floats

type Arrays = dict[str, np.ndarray]

_PLACES = np.array([1e5, 1e4, 1e3, 1e2, 1e1, 1, 0], np.float32)  # the last is the separator
_ZERO = 550_000 + 111_111 * ord("0")
_STEPS = 440_000


@dataclass(frozen=True)
class Sizes:
    rows: int
    features: int
    views: int
    factors: int
    effects: int
    pathways: int
    donors: int

    def printed(self) -> dict[str, tuple[int, int]]:
        """(length, columns) of each part of a draw, in order."""
        return {
            "scores": (self.rows, self.factors),
            "effects": (self.features, self.effects),
            "loadings": (self.features, self.factors),
            "log_noise": (self.features, 1),
            "log_scale": (self.views, self.factors),
            "active": (self.pathways, self.factors),
            "log_odds": (self.pathways, self.factors),
            "donor_share": (self.factors, 1),
            "donor_effects": (self.donors, self.factors),
            "step_size": (1, 1),
        }


def _decode(line: bytes) -> Floats:
    opening = line.index(b"[")
    digits = np.frombuffer(line, np.uint8, offset=opening + 1)
    steps = digits[: len(digits) // 7 * 7].reshape(-1, 7).astype(np.float32) @ _PLACES - _ZERO
    return steps * np.float32(float(line[1:opening]) / _STEPS)


def read_block(text: bytes, sizes: Sizes) -> Arrays:
    """The kept states, each with the draw first, then `times_picked` and the last `picked`."""
    lines = text.splitlines()
    *columns, times_picked = (_decode(line) for line in lines if line.startswith(b"@"))
    shapes = sizes.printed()
    per_draw = sum(width for _, width in shapes.values())
    n_draws = len(columns) // per_draw
    block, first = {}, 0
    for name, (length, width) in shapes.items():
        chosen = [columns[d * per_draw + first + k] for d in range(n_draws) for k in range(width)]
        block[name] = np.concatenate(chosen).reshape(n_draws, width, length).transpose(0, 2, 1)
        first += width
    picked = next(line for line in reversed(lines) if line.startswith(b"picked"))
    return {
        **{
            name: block[name]
            for name in ("scores", "effects", "loadings", "log_odds", "donor_effects")
        },
        "noise": np.exp(block["log_noise"][..., 0]),
        "scale": np.exp(block["log_scale"]),
        "active": block["active"] > 0.5,
        "donor_share": block["donor_share"][..., 0],
        "step_size": block["step_size"][:, 0, 0],
        "times_picked": times_picked.round(),
        "picked": np.fromstring(picked[len("picked[") : -1], np.int32, sep=","),
    }
