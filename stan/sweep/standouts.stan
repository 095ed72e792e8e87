// Factor k's standouts in view v, where it is sparse.
int p = view_start[v + 1] - view_start[v];
vector[p] own_boost = element_range(boost, view_start, v);
vector[p] wide = element_range(level, view_start, v) .* own_boost .* element_range(xi, view_start, v);
wide *= square(tau[k, v]);
vector[p] ratio = spike_ratios(element_range(evidence.1, view_start, v), element_range(evidence.2, view_start, v),
                               wide, spike_variance);
standout_odds[k, v] = standout_odds_rng(standout_odds[k, v], own_boost, ratio, least_odds, most_odds);
for (c in 1 : p) {
  int i = view_start[v] + c - 1;
  levels[k, i] = level[i] * narrowing_rng(standout_odds[k, v] * own_boost[c], ratio[c], spike_variance);
  unit[i] = square(tau[k, v]) * levels[k, i];
}
