"""The folder that holds compiled programs and annotations."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """A subfolder of `$OMICSPRIOR_CACHE`, or of the user's cache. It may not exist yet."""
    return Path(
        os.environ.get("OMICSPRIOR_CACHE") or platformdirs.user_cache_dir("omicsprior"), name
    )
