"""Small versions of the simulated studies in benchmarks/."""

import numpy as np

from benchmarks.simulated_studies import batch_r2, donor_findings, pathway_calls

QUICK = {"max_sweeps": 600, "n_jobs": 1, "progress": False}


def test_no_factor_follows_a_declared_batch():
    size = {"n_samples": 80, "n_features": 40}
    assert batch_r2(0, declared=False, **size, **QUICK) > 0.7
    assert batch_r2(0, declared=True, **size, **QUICK) < 0.1


def test_declared_donors_make_associations_honest():
    false_rate, power = np.mean([donor_findings(s, n_cells=8, **QUICK) for s in range(3)], axis=0)
    assert 0.02 < false_rate < 0.09
    assert power > 0.5
    assert donor_findings(0, declared=False, n_cells=8, **QUICK)[0] > 0.2


def test_many_features_of_a_gene_are_one_piece_of_evidence():
    assert pathway_calls(0, per_gene=6, **QUICK) == 0
    assert pathway_calls(0, per_gene=6, shuffled=False, **QUICK) > 0
