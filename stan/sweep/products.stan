// The one pass over the data that the coefficients need. Later moves of the scores carry it along.
matrix[n_features, n_columns] products; // B = Y'[X F]
{
  matrix[n_rows, n_factors] scores = predictors[ : , first_factor : n_columns];
  matrix[n_direct, n_factors] by_score = direct_cross(direct_by_row, direct_step, scores, cells_before,
                                                      panel_start, panel_top, panel_bottom);
  matrix[n_latent, n_columns] by_latent = latent_cross(latent, predictors, latent_panel_start);
  for (k in 1 : n_columns) {
    for (c in 1 : n_direct) {
      products[direct_feature[c], k] = k <= n_effects ? direct_by_design[c, k] : by_score[c, k - n_effects];
    }
    for (c in 1 : n_latent) {
      products[latent_feature[c], k] = by_latent[c, k];
    }
  }
}
