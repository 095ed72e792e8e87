// Each column of coefficients in turn, with its indicators, tails and scales; then the noise.
array[n_views] matrix[n_columns, n_columns] grams = view_grams(predictors, pattern_start, pattern_has_view);
matrix[n_features, n_columns] products; // B = Y'[X F]
{
  matrix[n_rows, n_factors] scores = predictors[ : , first_factor : n_columns];
  matrix[n_direct, n_factors] by_score = panel_cross(direct, scores, panel_start, panel_top, panel_bottom);
  matrix[n_latent, n_columns] by_latent = panel_cross(latent, predictors, latent_panel_start,
                                                      latent_panel_top, latent_panel_bottom);
  for (k in 1 : n_columns) {
    for (c in 1 : n_direct) {
      products[direct_feature[c], k] = k <= n_effects ? direct_by_design[c, k] : by_score[c, k - n_effects];
    }
    for (c in 1 : n_latent) {
      products[latent_feature[c], k] = by_latent[c, k];
    }
  }
}

vector[n_features] relaxation = by_feature(loading_relaxation, view_start);
int renewed = index_rng(n_factors);
for (column in 1 : n_columns) {
  int k = column - n_effects;
  tuple(vector[n_features], vector[n_features]) evidence
    = column_evidence(column, coefficients, products, grams, noise, view_start);
  vector[n_features] loadings = coefficients[ : , column];
  vector[n_features] old_variance = effect_variance;
  vector[n_features] variance = effect_variance;
  vector[n_features] xi;
  if (k > 0) {
#include sweep/factor_prior.stan
  }
  loadings = loadings_rng(loadings, evidence.1, evidence.2, old_variance, variance, relaxation);
  coefficients[ : , column] = loadings;
  if (k > 0 && keeps_chi) {
    variance = variance ./ xi;
    chi[k] = tail_partner(xi, loadings, variance, by_feature(df[k], view_start));
  }
}

residual = residual_squares(squares, coefficients, products, grams, view_start);
noise = noise_rng(residual, noise_shape, noise_rate, feature_view, view_samples, likelihood);
