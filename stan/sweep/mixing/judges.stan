// The arguments of updates/mixing_energy.stan.
array[n_factors] matrix[n_factors, n_factors] score_grams;
array[n_views] matrix[n_factors, n_factors] view_gram;
array[n_views] matrix[n_factors, n_factors] information;
array[n_views] matrix[n_factors, n_factors] misfit;
{
  matrix[n_factors, n_factors] whole = cross(scores, scores);
  matrix[n_donors, n_factors] score_sums = donor_sums(scores, donor, donor_weight, n_donors);
  for (k in 1 : n_factors) {
    score_grams[k] = whitened_gram(whole, score_sums, donor_size, donor_share[k]);
  }
  array[n_views] matrix[n_columns, n_columns] grams = view_grams(predictors, pattern_start, pattern_has_view);
  for (v in 1 : n_views) {
    int first = view_start[v];
    int last = view_start[v + 1] - 1;
    vector[last - first + 1] precision = 1 ./ element_range(noise, view_start, v);
    matrix[last - first + 1, n_factors] weights; // Psi^-1 Lambda
    for (k in 1 : n_factors) {
      for (i in 1 : rows(weights)) {
        weights[i, k] = coefficients[first + i - 1, n_effects + k] * precision[i];
      }
    }
    matrix[n_factors, n_columns] weighted = weights' * coefficients[first : last, 1 : n_columns];
    matrix[n_factors, n_factors] reach = weights' * products[first : last, first_factor : n_columns];
    matrix[n_columns, n_factors] by_score = grams[v, : , first_factor : n_columns];
    view_gram[v] = by_score[first_factor : n_columns];
    information[v] = weighted[ : , first_factor : n_columns];
    misfit[v] = times(weighted, by_score) - reach;
  }
}

array[n_tiles] matrix[tile_height, n_factors] tiles;
array[n_tiles] matrix[tile_height, n_factors] spread;
for (t in 1 : n_tiles) {
  int before = tile_start[t] - 1;
  int used = tile_start[t + 1] - tile_start[t];
  for (k in 1 : n_factors) {
    real widening = heavy_tails ? df[k, tile_view[t]] : 1;
    for (i in 1 : used) {
      tiles[t, i, k] = coefficients[before + i, n_effects + k];
      spread[t, i, k] = widening * relative[before + i, k];
    }
    for (i in (used + 1) : tile_height) {
      tiles[t, i, k] = 0;
      spread[t, i, k] = 1;
    }
  }
}
