// A binary feature that the scores nearly separate can have its whole predictor stretched at little
// cost, but its latent cells hold it in place. So this is a Metropolis step on log(c), with those cells
// and xi integrated out, that multiplies center + [X F] * coefficients by c.

// One binary feature's likelihood and the prior of its coefficients, whose squared scale is `variance`.
// `df` is zero for the effects, which are normal.
real probit_log_density(vector outcome, vector predictor, array[] int present, vector coefficients,
                        vector variance, vector df) {
  vector[rows(outcome)] chance = rep_vector(1, rows(outcome));
  for (j in 1 : rows(outcome)) {
    if (present[j] && !is_nan(outcome[j])) {
      chance[j] = 0.5 * erfc((1 - 2 * outcome[j]) * predictor[j] * 0.7071067811865476) + 1e-70;
    }
  }
  real total = sum_of_logs(chance);
  for (a in 1 : rows(coefficients)) {
    total += variance[a] > 0 ? loading_log_density(coefficients[a], variance[a], df[a]) : 0;
  }
  return total;
}

real stretch_rng(vector outcome, vector mean, real center, array[] int present, vector coefficients,
                 vector variance, vector df) {
  real log_c = std_normal_rng() * uniform_rng(0.05, 0.6) * fmin(1, sqrt(200.0 / rows(mean)));
  real c = exp(log_c);
  vector[rows(mean)] predictor = mean + center;
  real log_ratio = -probit_log_density(outcome, predictor, present, coefficients, variance, df);
  predictor *= c;
  vector[rows(coefficients)] stretched = c * coefficients;
  stretched[1] += (c - 1) * center;
  log_ratio += probit_log_density(outcome, predictor, present, stretched, variance, df);
  for (scale in variance) {
    log_ratio += log_c * (scale > 0);
  }
  return accept_rng(log_ratio) ? c : 1;
}
