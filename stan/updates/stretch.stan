// A binary feature that the scores nearly separate can have its whole predictor stretched at little
// cost, but its latent cells hold it in place. So this is a Metropolis step on log(c), with those cells
// and xi integrated out, that multiplies center + [X F] * coefficients by c.

real probit_log_likelihood(vector outcome, vector predictor, array[] int present) {
  vector[rows(outcome)] chance = rep_vector(1, rows(outcome));
  for (j in 1 : rows(outcome)) {
    if (present[j] && !is_nan(outcome[j])) {
      chance[j] = 0.5 * erfc((1 - 2 * outcome[j]) * predictor[j] * 0.7071067811865476) + 1e-70;
    }
  }
  return sum_of_logs(chance);
}

// `variance` is each coefficient's squared prior scale. The effects, which come first, are normal.
real stretch_rng(vector outcome, vector mean, real center, array[] int present, vector coefficients,
                 vector variance, array[] real df) {
  int n_effects = rows(coefficients) - size(df);
  real log_c = std_normal_rng() * uniform_rng(0.05, 0.6) * fmin(1, sqrt(200.0 / rows(mean)));
  real c = exp(log_c);
  vector[rows(mean)] predictor = mean + center;
  real log_ratio = -probit_log_likelihood(outcome, predictor, present);
  predictor *= c;
  log_ratio += probit_log_likelihood(outcome, predictor, present);
  for (k in 1 : rows(coefficients)) {
    if (variance[k] > 0) {
      real stretched = c * coefficients[k] + (k == 1) * (c - 1) * center;
      real tails = k > n_effects ? df[k - n_effects] : 0;
      log_ratio += log_c + loading_log_density(stretched, variance[k], tails)
                   - loading_log_density(coefficients[k], variance[k], tails);
    }
  }
  return accept_rng(log_ratio) ? c : 1;
}
