// Where a factor is absent from a view, the data hardly feel its tails there, and tail_weight.stan would
// take hundreds of sweeps to cross their prior. So df and xi are proposed afresh from the prior. tau keeps
// its place in its own prior, and only the likelihood, with the loadings integrated out, is left to judge.

// Whether the estimates are no larger than noise. That does not depend on what the move changes.
int looks_absent(vector estimate, vector error) {
  vector[rows(error)] squares = estimate .* estimate;
  return sum(squares ./ error) < rows(error) + 4 * sqrt(2 * rows(error));
}

// `relative` is each squared prior scale over tau^2, without xi. Returns tau, df and xi.
tuple(real, real, vector) idle_tails_rng(real tau, real df, vector xi, vector estimate, vector error,
                                         vector relative, real least_df, real most_df) {
  int p = rows(xi);
  real new_df = df_prior_rng(least_df, most_df);
  real scale = tau_prior_scale(1.0, df, most_df);
  real new_scale = tau_prior_scale(1.0, new_df, most_df);
  real new_tau = tau * new_scale / scale;
  vector[p] new_xi;
  for (i in 1 : p) {
    new_xi[i] = new_df / (2 * unit_gamma_rng(0.5 * new_df));
  }
  vector[p] squares = estimate .* estimate;
  vector[p] before = relative .* xi;
  vector[p] after = relative .* new_xi;
  if (accept_rng(tau_log_density(new_tau, new_scale, squares, error, after)
                 - tau_log_density(tau, scale, squares, error, before))) {
    return (new_tau, new_df, new_xi);
  }
  return (tau, df, xi);
}
