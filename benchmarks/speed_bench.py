"""What the speed checks share: the studies by name, and runs that are made only once."""

import math

import real_studies
import shapes
from own_runs import run_own
from peer_runs import as_we_read_it, run_peer

STUDIES = {
    "cll3000": real_studies.cll3000,
    "kang": real_studies.kang,
    "cll_views": real_studies.cll_views,
    "wide": lambda folder: shapes.gaussian(80, 8_000, 6, seed=1),
    "tall": lambda folder: shapes.gaussian(5_000, 600, 12, n_sets=30, seed=2),
    "surplus": lambda folder: shapes.surplus(150, 2_000, 4, 2, seed=3),
}
QUICK_SWEEPS = 30


class Bench:
    def __init__(self, args):
        self.args = args
        self.quick = args.quick
        self._runs = {}

    def study(self, name):
        return shapes.gaussian(40, 60, 2, 6) if self.quick else STUDIES[name](self.args.folder)

    def run(self, call, data, options):
        budget = {"max_sweeps": QUICK_SWEEPS} if self.quick else {}
        return run_own(call, data, options | budget | {"seed": self.args.seed})

    def own(self, call, name, study=None):
        """Our run on the named study. Pass the study if it is none of `STUDIES`."""
        if (call, name) not in self._runs:
            self._runs[call, name] = self.run(call, *(study or self.study(name)))
            print(f"{name}: op.tl.{call}: {self._runs[call, name]}")
        return self._runs[call, name]

    def peers(self, tools, name, study=None, cap=math.inf):
        """The runs of those of the tools that the command line selects."""
        chosen = [tool for tool in tools if self.args.peers and tool in self.args.tools]
        return {tool: self._peer(tool, name, study, cap) for tool in chosen}

    def _peer(self, tool, name, study, cap):
        if (tool, name) not in self._runs:
            self._runs[tool, name] = run_peer(
                self.args.peers,
                tool,
                as_we_read_it(*(study or self.study(name))),
                cap=min(cap, self.args.cap),
                seed=self.args.seed,
                quick=self.quick,
            )
        run = self._runs[tool, name]
        outcome = run.stopped or (
            f"{run.result['scores'].shape[1]} factors, {run.result['iterations']:,} iterations"
        )
        print(f"{name}: {tool}: {run.seconds:.1f} s, {run.peak_gib:.2f} GiB, {outcome}")
        return run
