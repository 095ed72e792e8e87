"""Speed and memory, beside the peers.

    python benchmarks/speed.py DATA_FOLDER [CHECK ...] [--peers PYTHON] [--cap SECONDS]

real_studies.py says what the folder holds, and peers-requirements.txt what the peers' Python needs.
Each run is a whole public call in a fresh process, after compiling and importing, at its defaults
unless the check says otherwise. Checks named together share their runs. Memory is the peak of the
resident sizes of a process and its children, summed, the data included; it is read every 0.1 s.
"""

import argparse
import logging
import platform
import subprocess
import sys
from pathlib import Path

import joblib
from peer_runs import PEERS
from speed_bench import STUDIES, Bench
from speed_calls import functions
from speed_costs import compiling, floor, growth, importing, python_share
from speed_ratios import cells, fit, go, multiome, nuts, sensitivity
from threadpoolctl import threadpool_info

COMMON = (fit, sensitivity, python_share, floor, go, importing, compiling, growth, functions)
CHECKS = {check.__name__: check for check in (*COMMON, nuts, cells, multiome)}


def arguments():
    listed = "\n".join(f"{name}: {check.__doc__}" for name, check in CHECKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listed, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path)
    add("checks", nargs="*", choices=CHECKS, metavar="CHECK", help="by default, all")
    add("--peers", metavar="PYTHON", help="the peers' interpreter; without it, only we run")
    add("--cap", type=float, default=900, metavar="SECONDS", help="when to stop a peer")
    add("--until-met", action="store_true", help="stop MuVI and MOFA-FLEX once we have the ratio")
    add("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    add("--tools", nargs="+", choices=PEERS, default=PEERS)
    add("--scale", type=float, default=1, help="scales the cells, and each side of the multiome")
    add("--seed", type=int, default=0, help="of our fits and the peers'; the data stay the same")
    add("--nuts-sweeps", type=int, default=300, help="NUTS iterations a chain, warm-up included")
    add("--quick", action="store_true", help="toy sizes and budgets, to try the scripts")
    return parser.parse_args()


def main():
    bench, failed = Bench(arguments()), []
    logging.getLogger("omicsprior").setLevel(logging.ERROR)
    sys.stdout.reconfigure(line_buffering=True)
    kernels = {library.get("architecture") for library in threadpool_info()} - {None}
    print(f"{platform.platform()}, {joblib.cpu_count()} cores, BLAS for {', '.join(kernels)}")
    if bench.quick:
        print("Toy sizes: these figures mean nothing.")
    for name in bench.args.checks or CHECKS:
        print(f"\n{name}: {CHECKS[name].__doc__}")
        try:
            CHECKS[name](bench)
        except (subprocess.SubprocessError, MemoryError) as error:
            print(f"FAILED: {error}")
            failed.append(name)
    if failed:
        sys.exit(f"These checks did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
