// The sum of all features' values, each times its element of `weights`.
vector[n_rows] combined
  = to_vector(direct_times(direct, direct_step, take_rows(weights, direct_feature), n_rows, cells_before,
                           panel_start, panel_top, panel_bottom, 1, n_panels)
              + latent_times(latent, take_rows(weights, latent_feature), latent_panel_start, 1, n_latent_panels));
