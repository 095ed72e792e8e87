"""The `omicsprior` command."""

from omicsprior._cli.main import main

__all__ = ["main"]
