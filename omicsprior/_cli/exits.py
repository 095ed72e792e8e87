"""Exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    NOT_INSTALLED = 3
    NOT_CONVERGED = 4
    INTERRUPTED = 130
