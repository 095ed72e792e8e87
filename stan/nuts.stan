// The model, stated plainly. Each factor's indicators are summed out over all their configurations,
// so it suits only a few pathways. So are a sparse factor's standouts.
// Rows must be the samples themselves, and membership certain.
functions {
#include functions/prior.stan
#include functions/direct.stan

  // For each configuration of one factor's indicators: log prior + log density of the members' loadings.
  vector configuration_weights(vector loadings, vector unit, matrix boost, vector log_prior, vector df,
                               vector odds, real spike_variance) {
    vector[cols(boost)] weights = log_prior;
    int is_sparse = sum(odds) > 0;
    for (c in 1 : cols(boost)) {
      if (!is_inf(log_prior[c])) {
        weights[c] += loadings_lpdf(loadings | unit .* boost[ : , c], df, is_sparse ? odds .* boost[ : , c] : odds,
                                    spike_variance);
      }
    }
    return weights;
  }

  // Without the t density's constant, which is the same in every configuration.
  real loadings_lpdf(vector loadings, vector variance, vector df, vector odds, real spike_variance) {
    vector[rows(df)] ratio = square(loadings) ./ variance;
    real total = -0.5 * (sum(log(variance)) + (sum(df) > 0 ? dot_product(df + 1, log1p(ratio ./ df)) : sum(ratio)));
    for (i in 1 : rows(odds)) {
      if (odds[i] > 0) {
        total += log(odds[i] + spike_ratio(loadings[i], variance[i], df[i], spike_variance)) - log1p(odds[i]);
      }
    }
    return total;
  }
}
data {
#include inputs/shapes.stan
#include inputs/observations.stan
#include inputs/prior.stan
  array[n_views, n_factors] int<lower=0, upper=1> sparse;
}
transformed data {
#include inputs/derived.stan
#include inputs/unpacked.stan
  int any_sparse = max(to_array_1d(sparse));
  int n_configurations = to_int(2 ^ n_pathways);
  array[n_configurations, n_pathways] int configuration;
  matrix[n_features, n_configurations] boost;
  matrix[n_configurations, n_factors] log_prior = rep_matrix(0, n_configurations, n_factors);
  for (c in 1 : n_configurations) {
    for (g in 1 : n_pathways) {
      configuration[c, g] = (c - 1) %/% to_int(2 ^ (g - 1)) % 2;
      log_prior[c] += configuration[c, g] ? log(inclusion[g]) : log1m(inclusion[g]);
    }
    boost[ : , c] = prior_boost(configuration[c], base, pathway_start, entry_feature, entry_gain);
  }

  // Only the features in some pathway need the sum.
  array[n_features] int in_pathway = rep_array(0, n_features);
  in_pathway[entry_feature] = rep_array(1, n_entries);
  array[n_features] int by_membership = sort_indices_desc(in_pathway);
  array[sum(in_pathway)] int members = by_membership[1 : sum(in_pathway)];
  array[n_features - sum(in_pathway)] int outsiders = by_membership[(sum(in_pathway) + 1) : n_features];

  matrix[n_rows, n_features] y;
  vector[n_features] center = rep_vector(0, n_features);
  for (c in 1 : n_direct) {
    y[ : , direct_feature[c]] = direct_column(direct, direct_step, c, column_panel[c], n_rows, cells_before,
                                              panel_start, panel_top, panel_bottom);
  }
  y[ : , latent_feature] = outcome;
  center[latent_feature] = latent_center;

  // The rows in which each feature was observed.
  array[n_features] int n_seen = rep_array(0, n_features);
  array[n_features, n_rows] int seen;
  array[n_features + 1] int count_start = rep_array(1, n_features + 1);
  for (i in 1 : n_features) {
    for (j in 1 : n_rows) {
      if (row_has_view[feature_view[i], j] && !is_nan(y[j, i])) {
        n_seen[i] += 1;
        seen[i, n_seen[i]] = j;
      }
    }
    count_start[i + 1] = count_start[i] + (likelihood[feature_view[i]] == 3) * n_seen[i];
  }
}
parameters {
  matrix[n_rows, n_factors] scores;
  matrix[n_features, n_factors] loadings;
  matrix[n_features, n_effects] effects;
  vector<lower=0>[n_features] free_noise; // unused in a binary view
  matrix<lower=0>[n_views, learn_tau * n_factors] learned_tau;
  matrix<lower=(learn_df ? min(least_df) : -1), upper=most_df>[n_views, learn_df * n_factors] learned_df;
  matrix<lower=log(least_odds), upper=log(most_odds)>[n_views, any_sparse * n_factors] log_standout_odds;
  vector<lower=0, upper=1>[n_donors > 0 ? n_factors : 0] donor_share;
  matrix[n_donors, n_factors] donor_effects; // in units of sqrt(donor_share)
  vector[count_start[n_features + 1] - 1] count_residuals; // in units of sqrt(noise)
}
transformed parameters {
  matrix[n_views, n_factors] tau = learn_tau ? learned_tau : rep_matrix(tau_scale, n_factors);
  matrix[n_views, n_factors] df = rep_matrix(most_df, n_views, n_factors);
  matrix[n_views, n_factors] standout_odds = rep_matrix(0, n_views, n_factors);
  for (v in 1 : n_views) {
    for (k in 1 : n_factors) {
      if (sparse[v, k]) {
        standout_odds[v, k] = exp(log_standout_odds[v, k]);
      } else if (least_df[v] < most_df) {
        df[v, k] = learned_df[v, k];
      }
    }
  }
}
model {
  for (k in 1 : n_factors) {
    if (n_donors > 0) {
      donor_effects[ : , k] ~ std_normal();
      scores[ : , k] ~ normal(sqrt(donor_share[k]) * donor_effects[donor, k], sqrt(1 - donor_share[k]));
    } else {
      scores[ : , k] ~ std_normal();
    }
    for (v in 1 : (learn_tau * n_views)) {
      learned_tau[v, k] ~ normal(0, tau_prior_scale(tau_scale[v], df[v, k], most_df));
      if (least_df[v] < most_df) {
        target += df_log_prior(df[v, k]) - log(df[v, k]);
        target += (view_start[v + 1] - view_start[v])
                  * (lgamma((df[v, k] + 1) / 2) - lgamma(df[v, k] / 2) - log(df[v, k]) / 2);
      }
    }
    vector[n_features] own_df = by_feature(df[ : , k], view_start);
    vector[n_features] unit = prior_unit(tau[ : , k], level, view_start);
    vector[n_features] odds = by_feature(standout_odds[ : , k], view_start);
    target += loadings_lpdf(loadings[outsiders, k] | unit[outsiders] .* base[outsiders], own_df[outsiders],
                            odds[outsiders], spike_variance);
    target += log_sum_exp(configuration_weights(loadings[members, k], unit[members], boost[members],
                                                log_prior[ : , k], own_df[members], odds[members], spike_variance));
  }
  for (a in 1 : n_effects) {
    effects[ : , a] ~ normal(0, sqrt(effect_variance));
  }
  free_noise ~ inv_gamma(noise_shape, noise_rate);
  count_residuals ~ std_normal();

  matrix[n_rows, n_features] fitted = append_col(design, scores) * append_col(effects, loadings)';
  for (i in 1 : n_features) {
    int v = feature_view[i];
    array[n_seen[i]] int j = seen[i, 1 : n_seen[i]];
    if (likelihood[v] == 1) {
      y[j, i] ~ normal(fitted[j, i], sqrt(free_noise[i]));
    } else if (likelihood[v] == 2) {
      target += std_normal_lcdf((2 * y[j, i] - 1) .* (center[i] + fitted[j, i]) | );
    } else {
      vector[n_seen[i]] log_rate = center[i] + log_size[v][j] + fitted[j, i]
                                   + sqrt(free_noise[i]) * segment(count_residuals, count_start[i], n_seen[i]);
      target += dot_product(y[j, i], log_rate) - sum(exp(log_rate));
    }
  }
}
generated quantities {
  matrix[n_pathways, n_factors] active;
  matrix[n_pathways, n_factors] log_odds;
  for (k in 1 : n_factors) {
    vector[n_configurations] weights = configuration_weights(loadings[members, k],
      prior_unit(tau[ : , k], level, view_start)[members], boost[members], log_prior[ : , k],
      by_feature(df[ : , k], view_start)[members], by_feature(standout_odds[ : , k], view_start)[members],
      spike_variance);
    vector[n_configurations] chance = exp(weights - log_sum_exp(weights));
    active[ : , k] = to_vector(configuration[categorical_rng(chance)]);
    for (g in 1 : n_pathways) {
      vector[n_configurations] on = to_vector(configuration[ : , g]);
      log_odds[g, k] = log(dot_product(chance, on) + 1e-300) - log(dot_product(chance, 1 - on) + 1e-300);
    }
  }
}
