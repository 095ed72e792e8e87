"""Posterior draws: their alignment and their convergence."""
