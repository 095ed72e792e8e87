// The latent layer, some features at a time so that their means stay in cache.
matrix[n_columns, 64] chunk = rep_matrix(0, n_columns, 64);
matrix[n_rows, 64] means;
vector[n_columns] predictor_squares = column_squares(predictors);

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
  if (likelihood[v] == 2) {
#include sweep/binary/feature.stan
  }
  latent[ : , c] = latent_cells_rng(seen, mean, noise[i], likelihood[v], latent_center[c], log_size[v],
                                    row_has_view[v]);
}
