// Binary feature i's coefficients, before its cells are drawn anew. `mean` follows them.
vector[n_columns] own = chunk[ : , (c - 1) % 64 + 1];
vector[n_columns] variance = to_vector(variances[ : , i]);
vector[n_columns] own_df = append_row(rep_vector(0, n_effects), to_vector(df[ : , v]));
if (uniform_rng(0, 1) < probit_share) {
  own = probit_regression_rng(seen, predictors, predictor_squares, latent_center[c], row_has_view[v], own,
                              variance, own_df);
  mean = applied(predictors, own);
}
if (sweeps_left % 2 == 0) {
  real stretch = stretch_rng(seen, mean, latent_center[c], row_has_view[v], own, variance, own_df);
  own *= stretch;
  own[1] += (stretch - 1) * latent_center[c];
  mean = stretch * mean + (stretch - 1) * latent_center[c];
}
coefficients[i] = own';
