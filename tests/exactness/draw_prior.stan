// A state from the prior, by Stan's own generators and none of the product's functions.
step_size = 0.6;
donor_effects = rep_matrix(0, n_donors, n_factors);
log_odds = rep_array(rep_vector(0, n_pathways), n_factors);
for (s in 1 : n_slots) {
  real u = uniform_rng(0, 1);
  picked[s] = 0;
  for (e in slot_start[s] : (slot_start[s + 1] - 1)) {
    if (u >= 0 && u < entry_chance[e]) {
      picked[s] = e;
    }
    u -= entry_chance[e];
  }
}
slots = slot_members(picked, entry_feature, entry_gain);
predictors[ : , 1 : n_effects] = design;
for (i in 1 : n_features) {
  noise[i] = likelihood[feature_view[i]] == 2 ? 1 : inv_gamma_rng(noise_shape, noise_rate);
  for (a in 1 : n_effects) {
    coefficients[i, a] = normal_rng(0, effect_sd[feature_view[i]]);
  }
}
for (k in 1 : n_factors) {
  vector[n_features] boost = base;
  for (v in 1 : n_views) {
    df[k, v] = least_df[v] < most_df ? uniform_rng(least_df[v] ^ 4, most_df ^ 4) ^ 0.25 : most_df;
    standout_odds[k, v] = 0;
    if (sparse_share > 0 && bernoulli_rng(sparse_share)) {
      standout_odds[k, v] = exp(uniform_rng(log(least_odds), log(most_odds)));
      df[k, v] = most_df;
    }
    tau[k, v] = learn_tau ? abs(normal_rng(0, tau_scale[v])) : tau_scale[v];
    if (learn_df) {
      tau[k, v] *= sqrt(most_df / df[k, v] * (1 + most_df) / (1 + df[k, v]))
                   * (10 ^ (1 / most_df) - 1) / (10 ^ (1 / df[k, v]) - 1);
    }
  }
  for (g in 1 : n_pathways) {
    active[k, g] = bernoulli_rng(inclusion[g, k]);
    for (s in pathway_start[g] : (pathway_start[g + 1] - 1)) {
      if (active[k, g] && picked[s] > 0) {
        boost[entry_feature[picked[s]]] += entry_gain[picked[s]];
      }
    }
  }
  for (i in 1 : n_features) {
    real odds = standout_odds[k, feature_view[i]] * boost[i];
    real narrowing = odds > 0 && bernoulli_rng(1 / (1 + odds)) ? spike_variance : 1;
    coefficients[i, n_effects + k] = tau[k, feature_view[i]] * sqrt(level[i] * boost[i] * narrowing)
                                     * (heavy_tails ? student_t_rng(df[k, feature_view[i]], 0, 1) : std_normal_rng());
  }
  donor_share[k] = n_donors > 0 ? uniform_rng(0, 1) : 0;
  for (d in 1 : n_donors) {
    donor_effects[d, k] = normal_rng(0, sqrt(donor_share[k]));
  }
  for (j in 1 : n_rows) {
    real mean = n_donors > 0 ? donor_weight[j] * donor_effects[donor[j], k] : 0;
    predictors[j, n_effects + k] = hold_scores ? given_scores[j, k] : normal_rng(mean, sqrt(1 - donor_share[k]));
  }
}
