// The parts of the state that a block draws for itself: the chi given df, and the standouts given the rest.
for (k in 1 : size(chi)) {
  chi[k] = chi_squares_rng(df[k], view_start);
}
levels = rep_array(level, n_factors);
for (k in 1 : n_factors) {
  vector[n_features] boost = prior_boost(active[k], base, pathway_start, slots.1, slots.2);
  for (i in 1 : n_features) {
    int v = feature_view[i];
    if (standout_odds[k, v] > 0) {
      real ratio = spike_ratio(coefficients[i, n_effects + k], square(tau[k, v]) * level[i] * boost[i], df[k, v],
                               spike_variance);
      levels[k, i] *= narrowing_rng(standout_odds[k, v] * boost[i], ratio, spike_variance);
    }
  }
}
