// The prior on one factor's loadings, shared by both programs:
//
//   lambda_i ~ Student-t(df[view of i], 0, sqrt(unit_i * boost_i))
//   unit_i   = tau[view of i]^2 * level_i
//   boost_i  = base_i + sum over active pathways of the gain of feature i
//
// Where the factor is sparse in a view, df is most_df, and each loading is a standout with odds
// standout_odds * boost_i. Any other has its squared scale multiplied by spike_variance.
// log(standout_odds) is uniform.

// Each feature's value, from its view's.
vector by_feature(vector by_view, array[] int view_start) {
  vector[view_start[size(view_start)] - 1] spread;
  for (v in 1 : rows(by_view)) {
    real value = by_view[v];
    for (i in view_start[v] : (view_start[v + 1] - 1)) {
      spread[i] = value;
    }
  }
  return spread;
}

vector prior_unit(vector tau, vector level, array[] int view_start) {
  vector[rows(level)] unit = level;
  for (v in 1 : rows(tau)) {
    real squared = square(tau[v]);
    for (i in view_start[v] : (view_start[v + 1] - 1)) {
      unit[i] *= squared;
    }
  }
  return unit;
}

vector prior_boost(array[] int active, vector base, array[] int pathway_start, array[] int member,
                   vector gain) {
  vector[rows(base)] boost = base;
  for (g in 1 : size(active)) {
    if (active[g]) {
      for (s in pathway_start[g] : (pathway_start[g + 1] - 1)) {
        boost[member[s]] += gain[s];
      }
    }
  }
  return boost;
}

// Log density of a loading with this squared scale, up to a constant.
real loading_log_density(real loading, real variance, real df) {
  real ratio = square(loading) / variance;
  return -0.5 * (log(variance) + (df > 0 ? (df + 1) * log1p(ratio / df) : ratio));
}

// A loading's density in the spike, over its density as a standout.
real spike_ratio(real loading, real variance, real df, real spike_variance) {
  return exp(loading_log_density(loading, variance * spike_variance, df) - loading_log_density(loading, variance, df));
}

// The density of a learned log(df), up to a constant: near most_df, unless the loadings insist.
real df_log_prior(real df) {
  return 4 * log(df);
}

real df_prior_rng(real least_df, real most_df) {
  return uniform_rng(least_df ^ 4, most_df ^ 4) ^ 0.25;
}

// The size of a unit t variable is nearly Lomax, P(size > x) = (1 + x / width)^-df, with this width.
real lomax_width(real df) {
  return sqrt(df * (1 + df));
}

// The scale of tau's half-normal prior. It narrows as the tails get heavier, so that the prior on the
// size of the largest tenth of the loadings is the same whatever df is.
real tau_prior_scale(real tau_scale, real df, real most_df) {
  if (df == most_df) {
    return tau_scale;
  }
  return tau_scale * lomax_width(most_df) * expm1(log(10) / most_df) / (lomax_width(df) * expm1(log(10) / df));
}
