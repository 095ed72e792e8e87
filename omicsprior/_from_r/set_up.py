"""The last step of R's `install_omicsprior()`, and the check of an installation."""

import subprocess
import sys

import joblib

from omicsprior._engine import cmdstan
from omicsprior._installation import show_checks


def doctor() -> bool:
    return show_checks(require_r=False)


def build_sampler() -> None:
    try:
        cmdstan.cmdstan_folder()
    except cmdstan.SamplingError:
        install = [sys.executable, "-m", "cmdstanpy.install_cmdstan", "--cores"]
        subprocess.run([*install, str(joblib.cpu_count())], check=True)
    cmdstan.executable("gibbs")


if __name__ == "__main__":
    build_sampler()
