// Moves along the likelihood's ridges, which need no pass over the data. Without them the chain does
// not mix. Here xi and the donor effects are integrated out.
matrix[n_columns, n_columns] gram = cross(predictors, predictors);
matrix[n_donors, n_columns] sums = donor_sums(predictors, donor, donor_weight, n_donors);
for (k in 1 : n_factors) {
  int column = n_effects + k;
  vector[n_effects] shear = effect_shear_rng(whitened_gram(gram, sums, donor_size, donor_share[k]),
                                             coefficients, effect_variance, column, n_effects);
  for (a in 1 : n_effects) {
    for (j in 1 : n_rows) {
      predictors[j, column] += shear[a] * design[j, a];
    }
    for (i in 1 : n_features) {
      coefficients[i, a] -= shear[a] * coefficients[i, column];
      products[i, column] += shear[a] * products[i, a];
    }
  }
}

// A hard constraint's zeros forbid any mixing of factors.
if (!hard_constraint) {
#include sweep/mixing/move.stan
}

if (!hard_constraint && uncertain_members && sweeps_left % scan_period == 0) {
  matrix[n_features, n_factors] loadings = coefficients[ : , first_factor : n_columns];
  matrix[n_features, n_factors] unit;
  matrix[n_features, n_factors] boost;
  for (k in 1 : n_factors) {
    unit[ : , k] = prior_unit(tau[k], levels[k], view_start);
    boost[ : , k] = prior_boost(active[k], base, pathway_start, slots.1, slots.2);
  }
  picked = membership_rng(picked, active, pathway_start, slot_start, entry_feature, entry_gain, entry_chance,
                          loadings, unit, boost, df, standout_odds, levels, level, feature_view);
  slots = slot_members(picked, entry_feature, entry_gain);
}

for (k in 1 : n_factors) {
  matrix[n_rows, 1] scores = predictors[ : , (n_effects + k) : (n_effects + k)];
  real score_squares = whitened_gram(cross(scores, scores), donor_sums(scores, donor, donor_weight, n_donors),
                                     donor_size, donor_share[k])[1, 1];
  real c = 1;
  if (learn_tau) {
    real grown = 0;
    for (v in 1 : n_views) {
      grown += square(tau[k, v] / tau_prior_scale(tau_scale[v], df[k, v], most_df));
    }
    c = rescale_rng(n_views - n_samples, score_squares, 0, grown, 0, n_samples);
    tau[k] *= c;
  } else if (hard_constraint) {
    vector[n_features] loadings = coefficients[ : , n_effects + k];
    vector[n_features] variance = prior_unit(tau[k], level, view_start)
                                  .* prior_boost(active[k], base, pathway_start, slots.1, slots.2);
    vector[n_features] xi = tails_rng(loadings, variance, most_df);
    int n_free = 0;
    real grown = 0;
    for (i in 1 : n_features) {
      if (variance[i] > 0) {
        n_free += 1;
        grown += square(loadings[i]) / (variance[i] * xi[i]);
      }
    }
    c = rescale_rng(n_free - n_samples, score_squares, 0, grown, 0, n_free + n_samples);
  }
  real per_c = 1 / c;
  for (i in 1 : n_features) {
    coefficients[i, n_effects + k] *= c;
    products[i, n_effects + k] *= per_c;
  }
  predictors[ : , (n_effects + k) : (n_effects + k)] = scores / c;
}
