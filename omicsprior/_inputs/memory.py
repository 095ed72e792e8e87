"""A quick refusal for work that cannot fit in this machine."""

import psutil


def check_memory(needed: int, job: str, cure: str) -> None:
    if needed > (memory := psutil.virtual_memory().total):
        raise ValueError(
            f"{job} needs about {needed / 2**30:.1f} GiB of memory, and this machine has "
            f"{memory / 2**30:.1f}. {cure}"
        )
