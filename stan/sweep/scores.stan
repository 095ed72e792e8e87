// Donor shares and effects given the scores, then the scores.
matrix[n_features, n_factors] weights; // Psi^-1 Lambda
for (k in 1 : n_factors) {
  weights[ : , k] = coefficients[ : , n_effects + k] ./ noise;
}
matrix[n_rows, n_factors] shift = rep_matrix(0, n_rows, n_factors);

if (n_donors > 0) {
  matrix[n_donors, n_columns] sums = donor_sums(predictors, donor, donor_weight, n_donors);
  for (k in 1 : n_factors) {
    vector[n_donors] own = sums[ : , n_effects + k];
    donor_share[k] = donor_share_rng(donor_share[k], dot_self(predictors[ : , n_effects + k]), own,
                                     donor_size, n_samples);
    donor_effects[ : , k] = donor_effects_rng(donor_share[k], own, donor_size);
    for (j in 1 : n_rows) {
      shift[j, k] += donor_weight[j] * donor_effects[donor[j], k] / (1 - donor_share[k]);
    }
  }
}

array[n_views] matrix[n_columns, n_factors] information; // [beta Lambda]' Psi^-1 Lambda
for (v in 1 : n_views) {
  information[v] = cross(row_range(coefficients, view_start, v), row_range(weights, view_start, v));
}
array[n_patterns] matrix[n_columns, n_factors] total; // with the scores' prior precision added
for (m in 1 : n_patterns) {
  total[m] = rep_matrix(0, n_columns, n_factors);
  for (v in 1 : n_views) {
    if (pattern_has_view[m, v]) {
      total[m] += information[v];
    }
  }
  for (k in 1 : n_factors) {
    total[m, n_effects + k, k] += 1 / (1 - donor_share[k]);
  }
}

// The counts come last, because their log rates move with the scores first.
array[n_views] matrix[n_rows, n_factors] view_shift; // Y Psi^-1 Lambda
matrix[n_direct, n_factors] direct_weights = take_rows(weights, direct_feature);
matrix[n_latent, n_factors] latent_weights = take_rows(weights, latent_feature);
for (counted in 0 : (n_counted > 0)) {
  if (counted) {
#include sweep/counts/scores.stan
  }
  for (v in 1 : n_views) {
    if ((likelihood[v] == 3) == counted) {
      view_shift[v] = direct_times(direct, direct_step, direct_weights, n_rows, cells_before, panel_start,
                                   panel_top, panel_bottom, view_panel_start[v], view_panel_start[v + 1] - 1);
      if (view_latent_start[v + 1] > view_latent_start[v]) {
        view_shift[v] += latent_times(latent, latent_weights, latent_panel_start, view_latent_panel_start[v],
                                      view_latent_panel_start[v + 1] - 1);
      }
      shift += view_shift[v];
    }
  }
}
squares[latent_feature] = column_squares(latent);

for (m in 1 : n_patterns) {
  matrix[n_factors, n_factors] precision = total[m, first_factor : n_columns];
  int first = pattern_start[m];
  int last = pattern_start[m + 1] - 1;
  matrix[n_effects, n_factors] by_effect = total[m, 1 : n_effects];
  matrix[last - first + 1, n_effects] known = design[first : last];
  matrix[last - first + 1, n_factors] own_shift = row_range(shift, pattern_start, m) - times(known, by_effect);
  matrix[last - first + 1, n_factors] scores = predictors[first : last, first_factor : n_columns];
  predictors[first : last, first_factor : n_columns] = scores_rng(scores, own_shift, precision,
                                                                  n_hidden[m], score_relaxation);
}

if (settled && any_lacking && !hard_constraint) {
#include sweep/one_view/choice.stan
}
