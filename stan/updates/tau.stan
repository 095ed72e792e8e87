// One view's tau for one factor, with the loadings integrated out:
//
//   estimate_i ~ N(0, tau^2 * relative_i + error_i),   tau ~ half-normal(tau_scale)

real tau_log_density(real tau, real tau_scale, vector squares, vector error, vector relative) {
  vector[rows(error)] total = square(tau) * relative + error;
  return -0.5 * (square(tau / tau_scale) + sum(log(total)) + sum(squares ./ total));
}

// Two Metropolis steps: one in proportion, for a factor that is present in the view, and one as wide
// as the posterior of a factor that is absent from it.
real tau_rng(real tau, real tau_scale, vector estimate, vector error, vector relative) {
  int p = rows(error);
  vector[p] squares = estimate .* estimate;
  real current = tau;
  real density = tau_log_density(current, tau_scale, squares, error, relative);
  real absent_width = fmin(tau_scale, sqrt(sum(error) / (sum(relative) * sqrt(p))));
  for (proportional in 0 : 1) {
    real jump = std_normal_rng();
    real log_jacobian = proportional * 2 * jump / sqrt(p);
    real proposal = proportional ? current * exp(log_jacobian) : abs(current + absent_width * jump);
    real proposed = tau_log_density(proposal, tau_scale, squares, error, relative);
    if (accept_rng(proposed - density + log_jacobian)) {
      current = proposal;
      density = proposed;
    }
  }
  return current;
}
