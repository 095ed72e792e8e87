"""mofapy2's prediction of every cell: `python mofa_impute.py views.npz n_factors out.npz`."""

import sys

import numpy as np
from mofapy2.run.entry_point import entry_point

source, n_factors, target = sys.argv[1:]
views = dict(np.load(source))
model = entry_point()
model.set_data_options()
model.set_data_matrix([[values.copy()] for values in views.values()], views_names=list(views))
model.set_model_options(factors=int(n_factors))
model.set_train_options(seed=0, quiet=True, convergence_mode="slow")
model.build()
model.run()
nodes = model.model.getExpectations()
predicted = {
    name: nodes["Z"]["E"] @ weights["E"].T + np.nanmean(values, axis=0)
    for (name, values), weights in zip(views.items(), nodes["W"], strict=True)
}
np.savez(target, **predicted)
