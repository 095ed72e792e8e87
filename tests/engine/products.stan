// The products with the data, as a sweep takes them.
functions {
#include functions/direct.stan
#include functions/latent_products.stan
}
data {
#include inputs/shapes.stan
#include inputs/observations.stan
#include inputs/prior.stan
  matrix[n_features, n_factors] weights;
  matrix[n_rows, n_factors] scores;
}
transformed data {
#include inputs/derived.stan
#include inputs/unpacked.stan
}
generated quantities {
  matrix[n_direct, n_factors] direct_weights = weights[direct_feature];
  matrix[n_latent, n_factors] latent_weights = weights[latent_feature];
  for (v in 1 : n_views) {
    print("@", to_array_1d(direct_times(direct, direct_step, direct_weights, n_rows, cells_before, panel_start,
                                        panel_top, panel_bottom, view_panel_start[v], view_panel_start[v + 1] - 1)));
    print("@", to_array_1d(latent_times(outcome, latent_weights, latent_panel_start, view_latent_panel_start[v],
                                        view_latent_panel_start[v + 1] - 1)));
  }
  array[size(direct)] int by_row = transposed_panels(direct, cells_before, panel_start, panel_top, panel_bottom);
  print("@", to_array_1d(direct_cross(by_row, direct_step, scores, cells_before, panel_start, panel_top, panel_bottom)));
  print("@", to_array_1d(latent_cross(outcome, scores, latent_panel_start)));
  matrix[n_rows, n_features] values;
  for (i in 1 : n_features) {
    int c = layer_column[i];
    values[ : , i] = c < 0 ? col(outcome, -c) : direct_column(direct, direct_step, c, column_panel[c], n_rows,
                                                              cells_before, panel_start, panel_top, panel_bottom);
  }
  print("@", to_array_1d(values));
  print("finished");
}
