// Metropolis: a factor turns sparse in one view, or back. The two states have little in common, so
// everything is proposed afresh: xi from its prior, df log-uniform, and log(tau) or log(odds) Cauchy
// about a guess that depends only on the data. The likelihood is that of standouts.stan.

// The logs of the tau and of the odds at which about as many loadings would be `held` as are.
vector switch_guesses(vector error, array[] int held, vector relative, vector boost, real least_odds,
                      real most_odds) {
  int p = rows(error);
  real by_chance = 0.005 * p;
  real tau = 5 * (sum(held) + 0.5) / p * sqrt(sum(error ./ relative) / p);
  real odds = (sum(held) - by_chance) / (sum(boost) - sum(held) + 0.5);
  return [log(tau), log(fmin(0.8 * most_odds, fmax(1.5 * least_odds, odds)))]';
}

// `state` is tau, df, the odds and xi. `relative` is each squared prior scale over tau^2.
tuple(real, real, real, vector) sparse_switch_rng(tuple(real, real, real, vector) state, vector estimate, vector error,
                                                  vector loadings, array[] int held, vector relative, vector boost,
                                                  real tau_scale, real least_df, real most_df, real sparse_chance,
                                                  real standout_variance, real least_odds, real most_odds,
                                                  int n_attempts) {
  int p = rows(error);
  vector[2] guess = switch_guesses(error, held, relative, boost, least_odds, most_odds);
  vector[2] width = [0.7, 0.3]';
  tuple(real, real, real, vector[p]) now = state;
  real tau = state.1;
  real df = state.2;
  real odds = state.3;
  vector[p] xi = state.4;
  real current;
  for (attempt in 0 : n_attempts) {
    int sparse = attempt == 0 ? odds > 0 : now.3 == 0;
    if (attempt > 0) {
      real drawn = exp(guess[1 + sparse] + width[1 + sparse] * tan(pi() * uniform_rng(-0.5, 0.5)));
      if (sparse && (drawn < least_odds || drawn > most_odds)) {
        continue;
      }
      odds = sparse ? drawn : 0;
      tau = sparse ? tau_scale / sqrt(standout_variance) : drawn;
      df = sparse ? most_df : least_df * (most_df / least_df) ^ uniform_rng(0, 1);
      xi = prior_tails_rng(p, df);
    }
    vector[p] variance = square(tau) * relative;
    tuple(real, vector[p]) evidence = standout_evidence(estimate, error, loadings, held, variance, xi, df,
                                                        standout_variance);
    // The posterior density over the proposal's.
    real distance = (log(sparse ? odds : tau) - guess[1 + sparse]) / width[1 + sparse];
    real proposed = evidence.1 + log(width[1 + sparse] * (1 + square(distance)));
    if (sparse) {
      proposed += logit(sparse_chance) + odds_log_likelihood(odds, boost, evidence.2) - log(log(most_odds / least_odds));
    } else {
      real scaled_tau = tau / tau_prior_scale(tau_scale, df, most_df);
      proposed += log(sqrt(2 / pi()) * scaled_tau) - 0.5 * square(scaled_tau) + df_log_prior(df)
                  + log(4 * log(most_df / least_df) / (most_df ^ 4 - least_df ^ 4));
    }
    if (attempt == 0 || accept_rng(proposed - current)) {
      now = (tau, df, odds, xi);
      current = proposed;
    }
  }
  return now;
}
