// Moves that leave the fitted values unchanged, and so need no pass over the data. Without them the
// chain does not mix. Here xi and the donor effects are integrated out.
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
    }
  }
}

// A hard constraint's zeros forbid any mixing of factors.
if (!hard_constraint) {
  matrix[n_features, n_factors] loadings = coefficients[ : , first_factor : n_columns];
  matrix[n_rows, n_factors] scores = predictors[ : , first_factor : n_columns];
  matrix[n_features, n_factors] unit;
  matrix[n_features, n_factors] boost;
  for (k in 1 : n_factors) {
    unit[ : , k] = prior_unit(tau[k], levels[k], view_start);
    boost[ : , k] = prior_boost(active[k], base, pathway_start, slots.1, slots.2);
  }
  matrix[n_features, n_factors] variance = unit .* boost;
  matrix[n_factors, n_factors] score_gram = cross(scores, scores);
  matrix[n_donors, n_factors] score_sums = donor_sums(scores, donor, donor_weight, n_donors);
  array[n_factors] matrix[n_factors, n_factors] grams;
  for (k in 1 : n_factors) {
    grams[k] = whitened_gram(score_gram, score_sums, donor_size, donor_share[k]);
  }
  vector[n_views] largest;
  for (v in 1 : n_views) {
    largest[v] = max(element_range(squares, view_start, v)) / view_samples[v];
  }
  matrix[n_factors, n_factors] mass = mixing_mass(variance, tau, df, largest, view_start, n_samples);
  tuple(matrix[n_factors, n_factors], real) mixed = mixing_rng(loadings, variance, df, view_start, mass,
                                                               grams, n_samples, step_size, n_leapfrog);
  mixing_acceptance = mixed.2;
  matrix[n_factors, n_factors] undo = inverse(mixed.1)';
  loadings = times(loadings, mixed.1);
  coefficients[ : , first_factor : n_columns] = loadings;
  predictors[ : , first_factor : n_columns] = times(scores, undo);

  if (uncertain_members && sweeps_left % scan_period == 0) {
    picked = membership_rng(picked, active, pathway_start, slot_start, entry_feature, entry_gain,
                            entry_chance, loadings, unit, boost, df, standout_odds, levels, level,
                            feature_view);
    slots = slot_members(picked, entry_feature, entry_gain);
  }
}

for (k in 1 : n_factors) {
  matrix[n_rows, 1] scores = predictors[ : , (n_effects + k) : (n_effects + k)];
  real score_squares = whitened_gram(cross(scores, scores), donor_sums(scores, donor, donor_weight, n_donors),
                                     donor_size, donor_share[k])[1, 1];
  vector[n_features] loadings = coefficients[ : , n_effects + k];
  real c = 1;
  if (learn_tau) {
    real grown = 0;
    for (v in 1 : n_views) {
      grown += square(tau[k, v] / tau_prior_scale(tau_scale[v], df[k, v], most_df));
    }
    c = rescale_rng(n_views - n_samples, score_squares, 0, grown, 0, n_samples);
    tau[k] *= c;
  } else if (hard_constraint) {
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
  coefficients[ : , n_effects + k] = c * loadings;
  predictors[ : , (n_effects + k) : (n_effects + k)] = scores / c;
}
