// The data's products with the moved scores.
matrix[n_rows, 1] new_scores = moved[ : , column : column];
moved_products[direct_feature, column : column] = direct_cross(direct_by_row, direct_step, new_scores, cells_before,
                                                               panel_start, panel_top, panel_bottom);
moved_products[latent_feature, column : column] = latent_cross(latent, new_scores, latent_panel_start);
