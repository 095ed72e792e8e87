"""The last step of R's `install_omicsprior()`, and the check of an installation."""

import argparse
import subprocess
import sys

import joblib

from omicsprior._cli import doctor as command
from omicsprior._cli.exits import Exit
from omicsprior._engine import cmdstan


def doctor() -> bool:
    return command.execute(argparse.Namespace(require_r=False)) == Exit.OK


def build_sampler() -> None:
    try:
        cmdstan.cmdstan_folder()
    except cmdstan.SamplingError:
        install = [sys.executable, "-m", "cmdstanpy.install_cmdstan", "--cores"]
        subprocess.run([*install, str(joblib.cpu_count())], check=True)
    cmdstan.executable("gibbs")


if __name__ == "__main__":
    build_sampler()
