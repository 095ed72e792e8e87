// The odds of a standout, where a factor is sparse in a view. Which loadings stand out is summed out.
// With ratio_i the likelihood of standing out over that of not,
//
//   likelihood of the odds = product of (1 + odds boost_i ratio_i) / (1 + odds boost_i)
//
// As in indicators.stan, a `held` loading has its xi integrated out, and any other is integrated out
// and has its xi held.

// The log likelihood if nothing stands out, and the ratios. `variance` is each squared prior scale,
// without xi, of a loading that does not stand out.
tuple(real, vector) standout_evidence(vector estimate, vector error, vector loadings, array[] int held,
                                      vector variance, vector xi, real df, real standout_variance) {
  int p = rows(xi);
  vector[p] plain = variance .* xi;
  vector[p] narrow = 1 ./ (plain + error); // the estimate's precision
  vector[p] wide = 1 ./ (standout_variance * plain + error);
  vector[p] squares = estimate .* estimate;
  vector[p] ratio = 0.5 * (squares .* (narrow - wide));
  ratio = exp(ratio);
  real total = sum(held) * t_log_constant(df);
  for (i in 1 : p) {
    if (held[i]) {
      total += loading_log_density(loadings[i], variance[i], df);
      ratio[i] = standout_ratio(loadings[i], variance[i], df, standout_variance);
      squares[i] = 0;
      narrow[i] = 1;
    } else {
      ratio[i] *= sqrt(wide[i] / narrow[i]);
    }
  }
  return (total + 0.5 * (sum_of_logs(narrow) - dot_product(squares, narrow)), ratio);
}

real odds_log_likelihood(real odds, vector boost, vector ratio) {
  vector[rows(boost)] each = odds * boost;
  each = (1 + each .* ratio) ./ (1 + each);
  return sum_of_logs(each);
}

// Metropolis on the log of the odds.
real standout_odds_rng(real odds, vector boost, vector ratio, real least_odds, real most_odds) {
  real proposal = odds * exp(std_normal_rng() * exp(uniform_rng(-3, 0)));
  return proposal >= least_odds && proposal <= most_odds
         && accept_rng(odds_log_likelihood(proposal, boost, ratio) - odds_log_likelihood(odds, boost, ratio))
         ? proposal : odds;
}

int stands_out_rng(real posterior_odds) {
  return uniform_rng(0, 1) * (1 + posterior_odds) > 1;
}

// The probability that a loading stands out as it does, under a new boost over that under the old.
real standout_chance_ratio(real stands_out, real odds, real boost, real new_boost) {
  return (1 + odds * boost) / (1 + odds * new_boost) * (stands_out > 0 ? new_boost / boost : 1);
}
