// Student-t tails as a scale mixture: lambda ~ N(0, variance * xi), so that
//
//   xi | lambda = (df + lambda^2 / variance) / chi,   chi ~ chi-square(df + 1)
//
// The chi are independent of one another and of everything but xi. So holding them is the same as
// integrating xi out, and dealing a view's out anew leaves the posterior unchanged. That costs far less
// than drawing them, which a sweep does for one factor only, after that factor's df has moved.

vector chi_squares_rng(vector df, array[] int view_start) {
  vector[view_start[rows(df) + 1] - 1] chi;
  for (v in 1 : rows(df)) {
    for (i in view_start[v] : (view_start[v + 1] - 1)) {
      chi[i] = 2 * unit_gamma_rng(0.5 * (df[v] + 1));
    }
  }
  return chi;
}

vector dealt_anew_rng(vector chi, array[] int view_start) {
  vector[rows(chi)] dealt;
  for (v in 1 : (size(view_start) - 1)) {
    int first = view_start[v];
    int last = view_start[v + 1] - 1;
    int cut = index_rng(last - first + 1);
    dealt[first : (last - cut)] = chi[(first + cut) : last];
    dealt[(last - cut + 1) : last] = chi[first : (first + cut - 1)];
  }
  return dealt;
}

// Gives xi from chi, and chi from xi.
vector tail_partner(vector other, vector loadings, vector variance, vector df) {
  return (df .* variance + loadings .* loadings) ./ (variance .* other);
}

real one_tail_partner(real other, real loading, real variance, real df) {
  return (df + square(loading) / variance) / other;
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
