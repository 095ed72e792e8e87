// Data given the state. With hidden rows (one pattern, an intercept alone, no donors), data are drawn
// for every sample and then rotated, with the scores, into the compressed form.
matrix[n_samples, n_columns] every = rep_matrix(0, n_samples, n_columns);
every[1 : n_rows] = predictors;
for (j in (n_rows + 1) : n_samples) {
  for (k in first_factor : n_columns) {
    every[j, k] = cycle == 0 ? std_normal_rng() : 0;
  }
}
matrix[n_columns, n_features] transposed = coefficients';
matrix[n_samples, n_features] y = times(every, transposed);
for (i in 1 : n_features) {
  for (j in 1 : n_samples) {
    y[j, i] = j > n_rows || row_has_view[feature_view[i], j] ? normal_rng(y[j, i], sqrt(noise[i])) : 0;
  }
}
if (n_hidden[1] > 0) {
  matrix[n_samples - 1, n_features] y_rest = y[2 : n_samples];
  matrix[n_samples - 1, n_factors] f_rest = every[2 : n_samples, first_factor : n_columns];
  matrix[n_features, n_features] root = upper_cholesky(cross(y_rest, y_rest));
  matrix[n_features, n_features] undo = inverse(root);
  matrix[n_features, n_factors] along = cross(undo, cross(y_rest, f_rest));
  matrix[n_factors, n_factors] left = cross(f_rest, f_rest) - cross(along, along);
  predictors[2 : n_rows, first_factor : n_columns] = append_row(along, upper_cholesky(left));
  y[2 : n_rows] = append_row(root, rep_matrix(0, n_factors, n_features));
}
for (j in 1 : n_rows) {
  for (c in 1 : n_direct) {
    direct_values[j, c] = y[j, direct_feature[c]];
  }
  for (c in 1 : n_latent) {
    int v = feature_view[latent_feature[c]];
    real z = y[j, latent_feature[c]] + latent_center[c] + log_size[v][j];
    if (is_nan(given_outcome[j, c]) || !row_has_view[v, j]) {
      outcome[j, c] = given_outcome[j, c];
    } else if (likelihood[v] == 3) {
      outcome[j, c] = z < 20 ? poisson_log_rng(z) : exp(fmin(z, 200));
    } else {
      outcome[j, c] = likelihood[v] == 1 ? z : z > 0;
    }
  }
}
// The latent cells belonged to the old data.
cells_are_drawn = rep_array(0, n_views);
