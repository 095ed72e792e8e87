// Everything that sets factor k's prior variance. Leaves that variance, xi included, in
// `old_variance` as it was when the loadings were integrated out, and in `variance` as it is after.
vector[n_features] unit = prior_unit(tau[k], level, feature_view);
vector[n_features] floors;
vector[n_features] signal;

// With the loadings held and xi integrated out.
if (n_pathways > 0 && df > 0 && !hard_constraint) {
  floors = loadings .* loadings ./ (df * unit);
  if (sweeps_left % scan_period == scan_period %/% 2) {
    active[k] = flips_rng(active[k], prior_log_odds[k], pathway_start, slots.1, slots.2, base, floors,
                          signal, df).1;
  }
  active[k] = swaps_rng(active[k], prior_log_odds[k], neighbour_start, neighbour, pathway_start,
                        slots.1, slots.2, base, floors, signal, df);
}
vector[n_features] boost = prior_boost(active[k], base, pathway_start, slots.1, slots.2);
old_variance = unit .* boost;
if (keeps_chi) {
  chi[k] = k == renewed ? chi_squares_rng(n_features, df + 1) : dealt_anew_rng(chi[k]);
  xi = tail_partner(chi[k], loadings, old_variance, df);
} else {
  xi = tails_rng(loadings, old_variance, df);
}
old_variance = old_variance .* xi;

// With xi held and the loadings integrated out.
if (learn_tau) {
  vector[n_features] relative = level .* boost .* xi;
  for (v in 1 : n_views) {
    tau[k, v] = tau_rng(tau[k, v], tau_scale[v], element_range(evidence.1, view_start, v),
                        element_range(evidence.2, view_start, v), element_range(relative, view_start, v));
  }
  unit = prior_unit(tau[k], level, feature_view);
}
unit = unit .* xi;
if (n_pathways > 0) {
  floors = evidence.2 ./ unit;
  signal = evidence.1 .* evidence.1 ./ unit;
  active[k] = swaps_rng(active[k], prior_log_odds[k], neighbour_start, neighbour, pathway_start,
                        slots.1, slots.2, base, floors, signal, 0.0);
  if (sweeps_left % scan_period == 0) {
    tuple(array[n_pathways] int, vector[n_pathways]) scanned
      = flips_rng(active[k], prior_log_odds[k], pathway_start, slots.1, slots.2, base, floors, signal, 0.0);
    active[k] = scanned.1;
    log_odds[k] = scanned.2;
  }
  boost = prior_boost(active[k], base, pathway_start, slots.1, slots.2);
}
variance = unit .* boost;
