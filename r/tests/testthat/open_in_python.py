"""Use, as a Python user would, the example study that R saved; then save it again."""

import sys

import mudata
import numpy as np

import omicsprior as op

study = mudata.read_h5mu(sys.argv[1])
np.testing.assert_array_equal(study.obsm["X_omicsprior"], op.get.scores(study))
loadings = op.get.loadings(study)["mean"].to_numpy().reshape(60, 2)
np.testing.assert_array_equal(study.varm["omicsprior_loadings"], loadings)
np.testing.assert_array_equal(study["protein"].varm["omicsprior_loadings"], loadings[48:])
assert "robust" in set(op.get.claims(study)["verdict"])
assert study.obs.loc["sample02", "treatment"] == "treated"
study.write(sys.argv[2])
