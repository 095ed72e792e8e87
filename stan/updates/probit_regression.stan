// The latent cells of a rare binary feature say far more about its coefficients than its values do, and
// so hold them in place. This is Hamiltonian Monte Carlo on the coefficients, with those cells and xi
// integrated out.

// The slope of log Phi, to within 0.3% (Borjesson and Sundberg, 1979). It only steers the proposal.
vector probit_slopes(vector t) {
  vector[rows(t)] squares = t .* t;
  vector[rows(t)] size = abs(t);
  vector[rows(t)] density = exp(-0.9189385 - 0.5 * squares);
  vector[rows(t)] below = 0.661 * size + 0.339 * sqrt(squares + 5.51);
  vector[rows(t)] is_above = 0.5 + 0.5 * t ./ (size + 1e-12);
  return below .* (1 + is_above .* (density ./ (below - density) - 1));
}

// `squares` has each predictor's sum of squares. See functions/probit.stan for the other arguments.
vector probit_regression_rng(vector outcome, matrix predictors, vector squares, real center,
                             array[] int present, vector coefficients, vector variance, vector df) {
  int n = rows(outcome);
  int width = rows(coefficients);
  vector[n] side;
  for (j in 1 : n) {
    side[j] = present[j] && !is_nan(outcome[j]) ? 2 * outcome[j] - 1 : 0;
  }
  // The mass is the curvature that the feature would have without any signal.
  real information = exp(-square(center)) / (2 * pi() * Phi(center) * Phi(-center) + 1e-12) * dot_self(side) / n;
  real step_size = exp(uniform_rng(-1.6, 0));
  vector[width] stride;
  for (a in 1 : width) {
    stride[a] = step_size * sqrt(variance[a] / (1 + variance[a] * information * squares[a]));
  }

  vector[width] moved = coefficients;
  vector[width] momentum = normals_rng(width);
  real log_ratio = 0.5 * dot_self(momentum);
  int n_leaps = 8;
  for (leap in 0 : n_leaps) {
    vector[n] predictor = applied(predictors, moved) + center;
    int at_end = (leap == n_leaps) - (leap == 0);
    if (at_end) {
      log_ratio += at_end * probit_log_density(outcome, predictor, present, moved, variance, df);
    }
    predictor = side .* predictor;
    predictor = side .* probit_slopes(predictor);
    for (a in 1 : width) {
      real spread = df[a] > 0 ? (df[a] * variance[a] + square(moved[a])) / (df[a] + 1) : variance[a];
      real slope = variance[a] > 0 ? dot_product(predictors[ : , a], predictor) - moved[a] / spread : 0;
      momentum[a] += (at_end ? 0.5 : 1) * stride[a] * slope;
      moved[a] += (leap < n_leaps) * stride[a] * momentum[a];
    }
  }
  return accept_rng(log_ratio - 0.5 * dot_self(momentum)) ? moved : coefficients;
}
