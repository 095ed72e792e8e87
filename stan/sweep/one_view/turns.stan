// Pairs of factors turn into each other, with xi integrated out.
array[n_factors] vector[p] precision;
vector[n_factors] energy;
for (k in 1 : n_factors) {
  precision[k] = 1 ./ variance[n_effects + k];
  energy[k] = loadings_energy(own[n_effects + k], precision[k], df[k, v]);
}
vector[p] turned_k;
vector[p] turned_l;
for (attempt in 1 : (min(8, n_factors - 1) * n_factors)) {
  int k = index_rng(n_factors);
  int l = (k - 1 + index_rng(n_factors - 1)) % n_factors + 1;
  array[2] int pair = {n_effects + k, n_effects + l};
  matrix[2, 2] turn = turn_rng(tau[k, v] / tau[l, v], p);
  // The scores judge first: they cost nothing, and refuse most pairs.
  if (accept_rng(-turned_score_energy(turn, pair, grams, precisions, reach)
                 - turned_held_energy(turn, pair, held_gram, held_slope, held_precision))) {
    turned_k = turn[2, 2] * own[pair[1]] - turn[1, 2] * own[pair[2]];
    turned_l = turn[1, 1] * own[pair[2]] - turn[2, 1] * own[pair[1]];
    real energy_k = loadings_energy(turned_k, precision[k], df[k, v]);
    real energy_l = loadings_energy(turned_l, precision[l], df[l, v]);
    if (accept_rng(energy[k] + energy[l] - energy_k - energy_l)) {
      own[pair[1]] = turned_k;
      own[pair[2]] = turned_l;
      energy[k] = energy_k;
      energy[l] = energy_l;
      array[2] int changed = pair;
      matrix[n_columns, 2] move = rep_matrix(0, n_columns, 2);
      move[pair] = turn;
#include sweep/one_view/apply.stan
    }
  }
}
