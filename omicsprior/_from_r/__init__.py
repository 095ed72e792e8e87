"""The Python half of the R package: values in and out of R, and calls on a thread of their own.

Only lists, text and plain arrays cross, so R never holds a Python object that its garbage
collector would have to weigh, and whatever R gets survives `saveRDS`.
"""

from omicsprior._from_r.job import Job

__all__ = ["Job"]
