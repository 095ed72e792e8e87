// What factor k's moves hold fixed: the other columns, and each spot's place in its cell (updates/faint.stan).
vector[n_features] loadings = coefficients[ : , column];
matrix[n_features, n_columns] others = coefficients;
vector[n_features] variance = prior_unit(tau[k], levels[k], view_start)
                              .* prior_boost(active[k], base, pathway_start, slots.1, slots.2);
vector[n_features] feature_df = by_feature(df[k], view_start);
vector[n_features] xi = tail_partner(chi[k], loadings, variance, feature_df);
vector[n_features] kappa;
for (i in 1 : n_features) {
  others[i, column] = 0;
  kappa[i] = variance[i] * xi[i] / evidence.2[i];
}

// None of these may depend on what the moves change.
vector[n_features] unexplained = residual_squares(squares, others, products, grams, view_start);
vector[n_features] base_rate;
vector[n_features] shape;
vector[n_features] usual; // kappa, where xi is 1.5 and the factor explains nothing
real stiffness = 1 / (1 - donor_share[k]); // roughly the scores' largest precision
real strength = 0; // about 2 where loadings of the prior's size would just stand out from the noise
for (i in 1 : n_features) {
  int n = view_samples[feature_view[i]];
  base_rate[i] = noise_rate + 0.5 * unexplained[i];
  shape[i] = noise_shape + 0.5 * (n + feature_df[i]);
  usual[i] = 1.5 * n * variance[i] * shape[i] / base_rate[i];
  stiffness += square(usual[i] / (1 + usual[i])) / n;
  strength += square(usual[i]) / n;
}
int n_cells = 5;
array[n_cells, 3] vector[n_features] cells = faint_cells(kappa, usual, variance, feature_df, n_cells);
