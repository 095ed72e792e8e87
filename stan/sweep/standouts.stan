// Whether factor k is sparse in view v, and its standouts there.
vector[p] estimate = element_range(evidence.1, view_start, v);
vector[p] error = element_range(evidence.2, view_start, v);
vector[p] own = element_range(loadings, view_start, v);
vector[p] own_xi = element_range(xi, view_start, v);
vector[p] own_boost = element_range(boost, view_start, v);
vector[p] plain = element_range(level, view_start, v) .* own_boost;
// A fresh xi would not suit a loading that the data show. But one in doubt must also be free to vanish.
array[p] int held;
for (c in 1 : p) {
  held[c] = is_held(estimate[c], (n_switches > 0 ? 1 : 3) * error[c]);
}
real was = standout_odds[k, v];
real old_df = df[k, v];
if (n_switches > 0) {
  (tau[k, v], df[k, v], standout_odds[k, v], own_xi)
    = sparse_switch_rng((tau[k, v], old_df, was, own_xi), estimate, error, own, held, plain, own_boost, tau_scale[v],
                        least_df[v], most_df, sparse_chance[v], standout_variance, least_odds, most_odds, n_switches);
}
if (was + standout_odds[k, v] > 0 || df[k, v] != old_df) {
  plain *= square(tau[k, v]);
  vector[p] ratio = standout_evidence(estimate, error, own, held, plain, own_xi, df[k, v], standout_variance).2;
  standout_odds[k, v] = standout_odds_rng(standout_odds[k, v], own_boost, ratio, least_odds, most_odds);
  for (c in 1 : p) {
    int i = view_start[v] + c - 1;
    real widening = stands_out_rng(standout_odds[k, v] * own_boost[c] * ratio[c]) ? standout_variance : 1;
    levels[k, i] = level[i] * widening;
    unit[i] = square(tau[k, v]) * levels[k, i];
    feature_df[i] = df[k, v];
    xi[i] = own_xi[c];
    if (held[c]) {
      xi[i] = one_tail_partner(2 * unit_gamma_rng(0.5 * (df[k, v] + 1)), own[c], plain[c] * widening, df[k, v]);
      old_variance[i] = plain[c] * widening * xi[i];
    }
  }
}
