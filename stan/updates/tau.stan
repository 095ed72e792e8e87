// One view's tau for one factor, with the loadings integrated out:
//
//   estimate_i ~ N(0, tau^2 * relative_i + error_i),   tau ~ half-normal(tau_scale)

real tau_log_density(real tau, real tau_scale, vector squares, vector error, vector relative) {
  vector[rows(error)] total = square(tau) * relative + error;
  return -0.5 * (square(tau / tau_scale) + sum_of_logs(total) + sum(squares ./ total));
}

// Metropolis, with one of two steps: in proportion, for a factor that is present in the view, or as
// wide as the posterior of a factor that is absent from it.
real tau_rng(real tau, real tau_scale, vector estimate, vector error, vector relative) {
  int p = rows(error);
  vector[p] squares = estimate .* estimate;
  real jump = std_normal_rng();
  real log_jacobian = 0;
  real proposal;
  if (uniform_rng(0, 1) < 0.5) {
    log_jacobian = 2 * jump / sqrt(p);
    proposal = tau * exp(log_jacobian);
  } else {
    proposal = abs(tau + jump * fmin(tau_scale, sqrt(sum(error) / (sum(relative) * sqrt(p)))));
  }
  return accept_rng(tau_log_density(proposal, tau_scale, squares, error, relative) + log_jacobian
                    - tau_log_density(tau, tau_scale, squares, error, relative)) ? proposal : tau;
}
