// The latent layer, some features at a time so that their means stay in cache.
matrix[n_columns, 64] chunk = rep_matrix(0, n_columns, 64);
matrix[n_rows, 64] means;
int stretches = any_binary && sweeps_left % 2 == 0;
#include sweep/variances.stan

for (c in 1 : n_latent) {
  int i = latent_feature[c];
  int v = feature_view[i];
  if (c % 64 == 1) {
    for (ahead in c : min(c + 63, n_latent)) {
      for (k in 1 : n_columns) {
        chunk[k, ahead - c + 1] = coefficients[latent_feature[ahead], k];
      }
    }
    means = times(predictors, chunk);
  }
  vector[n_rows] seen = outcome[ : , c];
  vector[n_rows] mean = means[ : , (c - 1) % 64 + 1];
  if (stretches && likelihood[v] == 2) {
    vector[n_columns] own = chunk[ : , (c - 1) % 64 + 1];
    vector[n_columns] variance = to_vector(variances[ : , i]);
    real stretch = stretch_rng(seen, mean, latent_center[c], row_has_view[v], own, variance, df[ : , v]);
    coefficients[i] = stretch * own';
    coefficients[i, 1] += (stretch - 1) * latent_center[c];
    mean = stretch * mean + (stretch - 1) * latent_center[c];
  }
  latent[ : , c] = latent_cells_rng(seen, mean, noise[i], likelihood[v], latent_center[c], log_size[v],
                                    row_has_view[v]);
}
