// The prior on one factor's loadings, shared by both programs:
//
//   lambda_i ~ Student-t(df, 0, sqrt(unit_i * boost_i))
//   unit_i   = tau[view of i]^2 * level_i
//   boost_i  = base_i + sum over active pathways of the gain of feature i

vector prior_unit(vector tau, vector level, array[] int feature_view) {
  vector[rows(level)] unit = level;
  for (i in 1 : rows(level)) {
    unit[i] *= square(tau[feature_view[i]]);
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
