// The sum of every feature's residual from the other columns, each times its weight.
matrix[n_features, 1] by_weight;
by_weight[ : , 1] = weights;
matrix[n_rows, 1] summed = panel_times(direct, take_rows(by_weight, direct_feature), panel_start, panel_top,
                                       panel_bottom, 1, n_panels);
summed += panel_times(latent, take_rows(by_weight, latent_feature), latent_panel_start, latent_panel_top,
                      latent_panel_bottom, 1, n_latent_panels);
pull = summed[ : , 1];
for (v in 1 : n_views) {
  vector[n_columns] along = others[view_start[v] : (view_start[v + 1] - 1)]' * element_range(weights, view_start, v);
  vector[n_rows] fitted = applied(moved, along);
  for (j in 1 : n_rows) {
    pull[j] -= row_has_view[v, j] * fitted[j];
  }
}
