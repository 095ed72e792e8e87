"""Stan's input as JSON, in parts, so that a large matrix is encoded once for all blocks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson


def encode(values: Mapping[str, Any]) -> bytes:
    """The members of a JSON object, without its braces."""
    plain: dict[str, Any] = {
        name: (np.ascontiguousarray(value) if value.size else [])
        if isinstance(value, np.ndarray)
        else value
        for name, value in values.items()
    }
    return orjson.dumps(plain, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b"null", b"NaN")


def document(*parts: bytes) -> list[bytes]:
    """The object in pieces, to be written in turn. Joining them would copy the data."""
    first, *others = parts
    return [b"{", first, *(piece for part in others for piece in (b",", part)), b"}"]
