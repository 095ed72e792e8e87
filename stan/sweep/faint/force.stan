// The slope of the log density. The likelihood's is the sum of every feature's residual from the other
// columns, each times its own slope.
matrix[n_features, 1] weights = to_matrix(judged.2);
vector[n_rows] force
  = to_vector(direct_times(direct, direct_step, take_rows(weights, direct_feature), n_rows, cells_before,
                           panel_start, panel_top, panel_bottom, 1, n_panels)
              + latent_times(latent, take_rows(weights, latent_feature), latent_panel_start, 1, n_latent_panels));
force += prior_slope;
for (v in 1 : n_views) {
  vector[n_columns] along = others[view_start[v] : (view_start[v + 1] - 1)]' * element_range(judged.2, view_start, v);
  vector[n_rows] fitted = applied(moved, along);
  real by_C = sum(element_range(judged.3, view_start, v))
              + 0.5 * df[k, v] * (view_start[v + 1] - view_start[v]) / view_C[v];
  for (j in 1 : n_rows) {
    force[j] += row_has_view[v, j] * (2 * by_C * moved[j, column] - fitted[j]);
  }
}
