// Each coefficient's squared prior scale.
array[n_columns] vector[n_features] variances = rep_array(effect_variance, n_columns);
for (k in 1 : n_factors) {
  variances[n_effects + k] = prior_unit(tau[k], level, view_start)
                             .* prior_boost(active[k], base, pathway_start, slots.1, slots.2);
}
