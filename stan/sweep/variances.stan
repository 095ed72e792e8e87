// Each coefficient's squared prior scale, for the steps up to the scores'. A complete study needs none.
array[(n_latent > 0 || any_lacking) * n_columns] vector[n_features] variances;
for (a in 1 : size(variances)) {
  variances[a] = effect_variance;
  if (a > n_effects) {
    variances[a] = prior_unit(tau[a - n_effects], levels[a - n_effects], view_start)
                   .* prior_boost(active[a - n_effects], base, pathway_start, slots.1, slots.2);
  }
}
