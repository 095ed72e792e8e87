// Binary feature i's coefficients with its cells integrated out; `mean` follows them. If they have
// moved, no cell is `known`. Otherwise the cells still belong to them, and are mirrored.
vector[n_columns] own = chunk[ : , place];
vector[n_columns] variance = to_vector(variances[ : , i]);
vector[n_columns] own_df = append_row(rep_vector(0, n_effects), to_vector(df[ : , v]));
if (uniform_rng(0, 1) < probit_share) {
  own = probit_regression_rng(seen, predictors, predictor_squares, latent_center[c], row_has_view[v], own,
                              variance, own_df);
  mean = applied(predictors, own);
}
if (uniform_rng(0, 1) < stretch_share) {
  real stretch = stretch_rng(seen, mean, latent_center[c], row_has_view[v], own, variance, own_df);
  own *= stretch;
  own[1] += (stretch - 1) * latent_center[c];
  mean = stretch * mean + (stretch - 1) * latent_center[c];
}

// Both moves change the intercept, so if it is unchanged neither was accepted.
if (cells_are_drawn[v] && own[1] == coefficients[i, 1]) {
  int first = index_rng(n_rows);
  vector[n_rows] spare = spares[first : (first + n_rows - 1)];
  known = latent[ : , c];
  tuple(vector[n_rows], vector[n_rows]) traded = reflected(known, seen, mean, latent_center[c], row_has_view[v],
                                                           spare);
  known = traded.1;
  spares[first : (first + n_rows - 1)] = traded.2;
} else {
  known = rep_vector(not_a_number(), n_rows);
}
coefficients[i] = own';
