// Everything that sets factor k's prior variance. Leaves that variance, xi included, in
// `old_variance` as it was when the loadings were integrated out, and in `variance` as it is after.
vector[n_features] boost = prior_boost(active[k], base, pathway_start, slots.1, slots.2);
int is_sparse = max(standout_odds[k]) > 0;

if (learn_df && k == renewed) {
  vector[n_features] relative = level .* boost;
  for (v in 1 : n_views) {
    if (least_df[v] == most_df || standout_odds[k, v] > 0) {
      continue;
    }
    tuple(real, real, vector[view_start[v + 1] - view_start[v]]) moved
      = tail_weight_rng(tau[k, v], df[k, v], element_range(loadings, view_start, v),
                        element_range(evidence.1, view_start, v), element_range(evidence.2, view_start, v),
                        element_range(relative, view_start, v), tau_scale[v], least_df[v], most_df);
    tau[k, v] = moved.1;
    df[k, v] = moved.2;
    loadings[view_start[v] : (view_start[v + 1] - 1)] = moved.3;
  }
}

vector[n_features] unit = prior_unit(tau[k], levels[k], view_start);
vector[keeps_chi * n_features] feature_df;
old_variance = unit .* boost;
if (keeps_chi) {
  feature_df = by_feature(df[k], view_start);
  if (k == renewed) {
    chi[k] = chi_squares_rng(df[k], view_start);
  }
  chi[k] = dealt_anew_rng(chi[k], view_start);
  xi = tail_partner(chi[k], loadings, old_variance, feature_df);
} else {
  xi = tails_rng(loadings, old_variance, most_df);
}
old_variance = old_variance .* xi;

if (n_pathways > 0) {
  vector[is_sparse * n_features] feature_odds;
  if (is_sparse) {
    feature_odds = by_feature(standout_odds[k], view_start);
  }
  matrix[2 + 2 * keeps_chi + 2 * is_sparse, n_features] terms
    = indicator_terms(evidence.1, evidence.2, loadings, unit, xi, feature_df, feature_odds, levels[k], level);
  active[k] = swaps_rng(active[k], prior_log_odds[k], neighbour_start, neighbour, pathway_start,
                        slots.1, slots.2, base, terms);
  active[k] = splits_rng(split_tries(watched[k], sticky[k], neighbour_start), active[k], prior_log_odds[k],
                         neighbour_start, neighbour, pathway_start, slots.1, slots.2, base, terms);
  // A kept draw follows a scan of every indicator, which gives its log odds.
  int scans_all = sweeps_left % scan_period == 0;
  tuple(array[n_pathways] int, vector[n_pathways]) scanned
    = flips_rng(scans_all ? every_pathway : watched[k], active[k], prior_log_odds[k], pathway_start,
                slots.1, slots.2, base, terms);
  active[k] = scanned.1;
  if (scans_all) {
    log_odds[k] = scanned.2;
  }

  // A held loading has kept its value and its chi, so its xi follows its boost.
  vector[n_features] new_boost = prior_boost(active[k], base, pathway_start, slots.1, slots.2);
  for (i in 1 : rows(feature_df)) {
    if (new_boost[i] != boost[i] && is_held(evidence.1[i], evidence.2[i])) {
      xi[i] = one_tail_partner(chi[k, i], loadings[i], unit[i] * new_boost[i], feature_df[i]);
      old_variance[i] = unit[i] * new_boost[i] * xi[i];
    }
  }
  boost = new_boost;
}

for (v in 1 : n_views) {
  if (standout_odds[k, v] > 0) {
#include sweep/standouts.stan
  }
}

// The sticky flip knows nothing of standouts.
for (g in sticky[k]) {
  if (g > 0 && keeps_chi && most_df <= 15 && !is_sparse) {
#include sweep/sticky.stan
  }
}

for (v in 1 : n_views) {
  if (least_df[v] < most_df && standout_odds[k, v] == 0 && sweeps_left % 4 == 1) {
#include sweep/idle.stan
  }
}

// With xi held and the loadings integrated out.
if (learn_tau) {
  vector[n_features] relative = levels[k] .* boost .* xi;
  for (v in 1 : n_views) {
    for (attempt in 1 : (settled ? 1 : 10)) {
      tau[k, v] = tau_rng(tau[k, v], tau_prior_scale(tau_scale[v], df[k, v], most_df),
                          element_range(evidence.1, view_start, v), element_range(evidence.2, view_start, v),
                          element_range(relative, view_start, v));
    }
  }
  unit = prior_unit(tau[k], levels[k], view_start);
}
variance = unit .* boost .* xi;
