// The data's products with the moved scores.
matrix[n_rows, 1] new_scores = moved[ : , column : column];
moved_products[direct_feature, column : column] = panel_cross(direct, new_scores, panel_start, panel_top,
                                                              panel_bottom);
moved_products[latent_feature, column : column] = panel_cross(latent, new_scores, latent_panel_start,
                                                              latent_panel_top, latent_panel_bottom);
