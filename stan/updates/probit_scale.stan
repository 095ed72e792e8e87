// A binary view says little about each loading, so its tau and its loadings hold each other in place.
// Metropolis on log(c) multiplies both by c, for one factor at a time, with the latent cells integrated
// out. The view's columns of `outcome` and `center` follow column `before`.

// `scaled_tau` is each factor's tau over its prior's scale. Returns c for every column of [X F].
vector probit_scales_rng(matrix outcome, vector center, int before, array[] int present, matrix predictors,
                         matrix coefficients, vector scaled_tau) {
  int width = cols(coefficients);
  int n_effects = width - rows(scaled_tau);
  real longest = fmin(1, sqrt(15000.0 / rows(predictors) / rows(coefficients)));
  vector[width] c = rep_vector(1, width);
  real current;
  for (attempt in 0 : 3) {
    vector[width] proposal = c;
    int column = n_effects + index_rng(rows(scaled_tau));
    proposal[column] *= exp((attempt > 0) * longest * exp(uniform_rng(-2, 0)) * std_normal_rng());
    real proposed = 0;
    for (k in 1 : rows(scaled_tau)) {
      proposed += log(proposal[n_effects + k]) - 0.5 * square(proposal[n_effects + k] * scaled_tau[k]);
    }
    for (i in 1 : rows(coefficients)) {
      vector[width] own = coefficients[i]' .* proposal;
      vector[rows(predictors)] predictor = applied(predictors, own) + center[before + i];
      vector[rows(predictors)] seen = outcome[ : , before + i];
      proposed += probit_log_likelihood(seen, predictor, present);
    }
    if (attempt == 0 || accept_rng(proposed - current)) {
      c = proposal;
      current = proposed;
    }
  }
  return c;
}
