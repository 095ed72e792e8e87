// Each column of coefficients in turn, with its indicators, tails and scales; then the noise.
array[n_views] matrix[n_columns, n_columns] grams = view_grams(predictors, pattern_start, pattern_has_view);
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
