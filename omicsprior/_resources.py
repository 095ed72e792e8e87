"""Where the Stan and R sources are."""

from pathlib import Path


def source_folder(name: str) -> Path:
    """`stan` or `r`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
