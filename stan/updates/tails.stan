// Student-t tails as a scale mixture: lambda ~ N(0, variance * xi), so that
//
//   xi | lambda = (df + lambda^2 / variance) / chi,   chi ~ chi-square(df + 1)
//
// The chi are independent of one another and of everything but xi. So holding them is the same as
// integrating xi out, and dealing them out anew leaves the posterior unchanged. That costs far less
// than drawing them, which a sweep does for one factor only.

vector chi_squares_rng(int n, real df) {
  vector[n] chi;
  for (i in 1 : n) {
    chi[i] = 2 * unit_gamma_rng(0.5 * df);
  }
  return chi;
}

vector dealt_anew_rng(vector chi) {
  int cut = index_rng(rows(chi));
  vector[rows(chi)] dealt;
  for (i in 1 : rows(chi)) {
    dealt[i] = chi[i + cut > rows(chi) ? i + cut - rows(chi) : i + cut];
  }
  return dealt;
}

// Gives xi from chi, and chi from xi.
vector tail_partner(vector other, vector loadings, vector variance, real df) {
  return (df * variance + loadings .* loadings) ./ (variance .* other);
}

// A fresh xi. A loading that a hard constraint holds at zero says nothing: its xi is from the prior.
vector tails_rng(vector loadings, vector variance, real df) {
  vector[rows(loadings)] xi = rep_vector(1, rows(loadings));
  for (i in 1 : (df > 0 ? rows(loadings) : 0)) {
    int free = variance[i] > 0;
    xi[i] = (df + (free ? square(loadings[i]) / variance[i] : 0)) / (2 * unit_gamma_rng(0.5 * (df + free)));
  }
  return xi;
}
