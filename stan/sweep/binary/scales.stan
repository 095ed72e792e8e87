// Binary view v's tau, with its loadings following. The cells were integrated out.
vector[n_factors] scaled_tau;
for (k in 1 : n_factors) {
  scaled_tau[k] = tau[k, v] / tau_prior_scale(tau_scale[v], df[k, v], most_df);
}
vector[n_columns] c = probit_scales_rng(outcome, latent_center, view_latent_start[v] - 1, row_has_view[v],
                                        predictors, row_range(coefficients, view_start, v), scaled_tau);
cells_are_drawn[v] = 0;
for (k in 1 : n_factors) {
  tau[k, v] *= c[n_effects + k];
  for (i in view_start[v] : (view_start[v + 1] - 1)) {
    coefficients[i, n_effects + k] *= c[n_effects + k];
  }
}
