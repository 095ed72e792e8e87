// A binary feature that the scores nearly separate can have its whole predictor stretched at little
// cost, but its latent cells hold it in place. So this is a Metropolis step on log(c), with those cells
// and xi integrated out, that multiplies center + [X F] * coefficients by c.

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
