// Where a factor is sparse in a view: its odds of a standout, and which loadings are standouts, with xi
// held and the loadings integrated out. If ratio_i is the likelihood of the spike over that of standing out,
//
//   likelihood of the odds = product of (ratio_i + odds boost_i) / (1 + odds boost_i)

// `variance` is each loading's prior variance as a standout.
vector spike_ratios(vector estimate, vector error, vector variance, real spike_variance) {
  vector[rows(error)] if_standout = 1 ./ (variance + error); // the estimate's precision
  vector[rows(error)] if_spike = 1 ./ (spike_variance * variance + error);
  vector[rows(error)] exponent = 0.5 * (estimate .* estimate .* (if_standout - if_spike));
  return exp(exponent) .* sqrt(if_spike ./ if_standout);
}

real odds_log_likelihood(real odds, vector boost, vector ratio) {
  vector[rows(boost)] each = odds * boost;
  each = (ratio + each) ./ (1 + each);
  return sum_of_logs(each);
}

// Metropolis on the log of the odds.
real standout_odds_rng(real odds, vector boost, vector ratio, real least_odds, real most_odds) {
  real proposal = odds * exp(std_normal_rng() * exp(uniform_rng(-3, 0)));
  return proposal >= least_odds && proposal <= most_odds
         && accept_rng(odds_log_likelihood(proposal, boost, ratio) - odds_log_likelihood(odds, boost, ratio))
         ? proposal : odds;
}

// What multiplies a loading's squared scale: 1 for a standout.
real narrowing_rng(real prior_odds, real ratio, real spike_variance) {
  return uniform_rng(0, 1) * (prior_odds + ratio) < ratio ? spike_variance : 1;
}

// The prior probability of a loading's side, standout or spike, under a new boost over that under the old.
real side_chance_ratio(int in_spike, real odds, real boost, real new_boost) {
  return odds == 0 ? 1 : (1 + odds * boost) / (1 + odds * new_boost) * (in_spike ? 1 : new_boost / boost);
}
