"""One fit by a peer, in the peers' own environment (see peers-requirements.txt).

    python peers.py {mofapy2,muvi,mofaflex} STUDY.npz RESULT.npz

The study has `view0`, `view1`, ... (samples x features, NaN where missing), `likelihoods`, `mask`
(pathways x the features of all views) and `rank`. The result has `seconds` (imports excluded),
`iterations`, `scores`, and `loadings` and `loading_sd` (features x factors, in the data's unit).

Every tool runs at its defaults, mofapy2 in its slow mode. MuVI and MOFA-FLEX give each pathway a
factor of its own; they get uninformed factors only where the rank exceeds the number of pathways.
"""

import argparse
import importlib
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass
class Study:
    views: dict[str, np.ndarray]
    likelihoods: dict[str, str]
    masks: dict[str, np.ndarray]
    rank: int

    @classmethod
    def read(cls, path):
        saved = np.load(path)
        likelihoods = {f"view{m}": str(name) for m, name in enumerate(saved["likelihoods"])}
        views = {name: saved[name].astype(float) for name in likelihoods}
        ends = np.cumsum([values.shape[1] for values in views.values()])
        masks = dict(zip(views, np.split(saved["mask"], ends[:-1], axis=1), strict=True))
        return cls(views, likelihoods, masks, int(saved["rank"]))

    @property
    def n_pathways(self):
        return len(self.masks["view0"])

    @property
    def n_uninformed(self):
        return max(0, self.rank - self.n_pathways)

    def likelihoods_called(self, **names):
        return {view: names[likelihood] for view, likelihood in self.likelihoods.items()}


def fit_mofapy2(study, seed, iterations):
    from mofapy2.run.entry_point import entry_point

    likelihoods = study.likelihoods_called(
        gaussian="gaussian", counts="poisson", binary="bernoulli"
    )
    model = entry_point()
    model.set_data_options()
    model.set_data_matrix(
        [[values] for values in study.views.values()], likelihoods=list(likelihoods.values())
    )
    model.set_model_options(factors=study.rank)
    limit = {"iter": iterations} if iterations else {}
    model.set_train_options(seed=seed, quiet=True, convergence_mode="slow", **limit)
    model.build()
    model.run()
    nodes = model.model.getExpectations()
    mean, square = (np.vstack([view[moment] for view in nodes["W"]]) for moment in ("E", "E2"))
    return {
        "scores": nodes["Z"]["E"],
        "loadings": mean,
        "loading_sd": np.sqrt(np.maximum(square - mean**2, 0)),
        "iterations": np.isfinite(model.model.getTrainingStats()["time"]).sum(),
    }


def fit_muvi(study, seed, iterations):
    import muvi

    # MuVI divides each Gaussian view by one number, and does not keep it.
    units = [
        np.nanstd(values - np.nanmean(values, axis=0)) if likelihood == "gaussian" else 1
        for values, likelihood in zip(study.views.values(), study.likelihoods.values(), strict=True)
    ]
    model = muvi.MuVI(
        study.views,
        study.masks if study.n_pathways else None,
        n_factors=study.n_uninformed,
        likelihoods=study.likelihoods_called(gaussian="normal", binary="bernoulli"),
        device="cpu",
    )
    model.fit(seed=seed, verbose=False, n_epochs=iterations or 0)
    means = model.get_factor_loadings()
    # It has no public accessor for the spread of its variational posterior.
    sds = [model._guide._get_loc_and_scale(f"w_{m}")[1].detach().numpy() for m in range(len(units))]
    return {
        "scores": model.get_factor_scores(),
        "loadings": in_data_units([means[view] for view in study.views], units),
        "loading_sd": in_data_units(sds, units)[:, model.factor_order],
        "iterations": len(model._training_log["history"]),
    }


def fit_mofaflex(study, seed, iterations):
    import mofaflex
    from anndata import AnnData

    views = {name: AnnData(values) for name, values in study.views.items()}
    for name, view in views.items():
        view.var_names = f"{name}_" + view.var_names
        view.varm["pathways"] = study.masks[name].T
    # It fails on a view whose mask is empty.
    informed = {name: "pathways" for name, mask in study.masks.items() if mask.any()}
    model = mofaflex.MOFAFLEX(
        {"all": views},
        mofaflex.DataOptions(annotations_varm_key=informed or None, plot_data_overview=False),
        mofaflex.ModelOptions(
            n_factors=study.n_uninformed,
            weight_prior="Horseshoe",
            likelihoods=study.likelihoods_called(
                gaussian="Normal", counts="NegativeBinomial", binary="Bernoulli"
            ),
        ),
        mofaflex.TrainingOptions(
            device="cpu",
            seed=seed,
            save_path=False,
            **({"max_epochs": iterations} if iterations else {}),
        ),
    )
    scales = model._preprocessor_state["scale"]["all"]
    units = [scales[name] if study.likelihoods[name] == "gaussian" else 1 for name in views]

    def loadings(moment):
        found = model.get_weights(moment=moment)
        ordered = [found[name].reindex(columns=views[name].var_names) for name in views]
        return in_data_units([frame.to_numpy() for frame in ordered], units)

    return {
        "scores": model.get_factors()["all"].loc[views["view0"].obs_names].to_numpy(),
        "loadings": loadings("mean"),
        "loading_sd": loadings("std"),
        "iterations": len(model.training_loss),
    }


def in_data_units(by_view, units):
    return np.hstack([values * unit for values, unit in zip(by_view, units, strict=True)]).T


TOOLS = {
    "mofapy2": ("mofapy2.run.entry_point", fit_mofapy2),
    "muvi": ("muvi", fit_muvi),
    "mofaflex": ("mofaflex", fit_mofaflex),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=TOOLS)
    parser.add_argument("study", type=Path)
    parser.add_argument("result", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--iterations", type=int, help="stop early, to try the script")
    parser.add_argument("--started", type=Path, help="a file to create as the clock starts")
    args = parser.parse_args()
    module, fit = TOOLS[args.tool]
    importlib.import_module(module)
    study = Study.read(args.study)
    if args.started:
        args.started.touch()
    start = time.perf_counter()
    result = fit(study, args.seed, args.iterations)
    np.savez(args.result, seconds=time.perf_counter() - start, **result)


if __name__ == "__main__":
    main()
