// The density of one binary feature, with its latent cells integrated out.

real probit_log_likelihood(vector outcome, vector predictor, array[] int present) {
  vector[rows(outcome)] chance = rep_vector(1, rows(outcome));
  for (j in 1 : rows(outcome)) {
    if (present[j] && !is_nan(outcome[j])) {
      chance[j] = 0.5 * erfc((1 - 2 * outcome[j]) * predictor[j] * 0.7071067811865476) + 1e-70;
    }
  }
  return sum_of_logs(chance);
}

// With the prior of its coefficients. `variance` is their squared scale, and `df` is zero for effects.
real probit_log_density(vector outcome, vector predictor, array[] int present, vector coefficients,
                        vector variance, vector df) {
  real total = probit_log_likelihood(outcome, predictor, present);
  for (a in 1 : rows(coefficients)) {
    total += variance[a] > 0 ? loading_log_density(coefficients[a], variance[a], df[a]) : 0;
  }
  return total;
}
