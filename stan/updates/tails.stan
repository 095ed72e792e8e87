// Student-t tails as a scale mixture: lambda ~ N(0, variance * xi), so that
//
//   xi | lambda ~ InvGamma((df + 1) / 2, (df + lambda^2 / variance) / 2)
//
// A loading that a hard constraint holds at zero says nothing, and its xi comes from the prior.
vector tails_rng(vector loadings, vector variance, real df) {
  vector[rows(loadings)] xi;
  for (i in 1 : rows(loadings)) {
    if (df == 0) {
      xi[i] = 1;
    } else if (variance[i] > 0) {
      xi[i] = 0.5 * (df * variance[i] + square(loadings[i])) / (variance[i] * unit_gamma_rng(0.5 * (df + 1)));
    } else {
      xi[i] = 0.5 * df / unit_gamma_rng(0.5 * df);
    }
  }
  return xi;
}
