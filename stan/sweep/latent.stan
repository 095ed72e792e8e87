// The latent layer, some features at a time so that their means stay in cache.
matrix[n_columns, 64] chunk = rep_matrix(0, n_columns, 64);
matrix[n_rows, 64] means;
vector[n_columns] predictor_squares = column_squares(predictors);
vector[2 * n_rows] spares; // see updates/reflection.stan

for (v in 1 : n_views) {
  for (c in view_latent_start[v] : (view_latent_start[v + 1] - 1)) {
    int i = latent_feature[c];
    int place = (c - view_latent_start[v]) % 64 + 1;
    if (place == 1) {
      for (ahead in c : min(c + 63, n_latent)) {
        for (k in 1 : n_columns) {
          chunk[k, ahead - c + 1] = coefficients[latent_feature[ahead], k];
        }
      }
      means = times(predictors, chunk);
      if (likelihood[v] == 2) {
        spares = normals_rng(2 * n_rows);
      }
    }
    vector[n_rows] seen = outcome[ : , c];
    vector[n_rows] mean = means[ : , place];
    vector[n_rows] known = seen;
    if (likelihood[v] == 2) {
#include sweep/binary/feature.stan
    }
    latent[ : , c] = latent_cells_rng(known, seen, mean, noise[i], likelihood[v], latent_center[c], log_size[v],
                                      row_has_view[v]);
  }
  cells_are_drawn[v] = 1;
}
