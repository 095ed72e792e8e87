// Metropolis: two factors' scores are multiplied by `turn` in one view's rows, and their loadings in
// that view by its inverse transpose. That rotates the loadings over their tau, which the prior hardly
// feels, and which shears could reach only in small steps. See also view_energy.stan.

// `ratio` is the first factor's tau over the second's.
matrix turn_rng(real ratio, int n_features) {
  real angle = std_normal_rng() * uniform_rng(1, 4) / sqrt(n_features);
  return [[cos(angle), -sin(angle) * ratio], [sin(angle) / ratio, cos(angle)]];
}

// The change in the scores' energy. `pair` holds the two columns of [X F].
real turned_score_energy(matrix turn, array[] int pair, array[] matrix grams, array[] matrix precisions,
                         matrix reach) {
  int n_effects = rows(reach) - cols(reach);
  real total = 0;
  for (a in 1 : 2) {
    for (k in 1 : 2) {
      real slope = score_slope(pair[a], pair[k] - n_effects, grams, precisions, reach);
      for (b in 1 : 2) {
        for (l in 1 : 2) {
          slope += 0.5 * (turn[b, l] - (b == l))
                   * score_curvature(pair[a], pair[b], pair[k] - n_effects, pair[l] - n_effects, grams, precisions);
        }
      }
      total += (turn[a, k] - (a == k)) * slope;
    }
  }
  return total;
}

// The change in the energy of the rows that keep their scores.
real turned_held_energy(matrix turn, array[] int pair, matrix gram, matrix slope, matrix precision) {
  int n_effects = rows(slope) - cols(slope);
  array[2, 2] real added = {{turn[2, 2] - 1, -turn[1, 2]}, {-turn[2, 1], turn[1, 1] - 1}};
  real total = 0;
  for (a in 1 : 2) {
    for (k in 1 : 2) {
      total += added[a, k] * slope[pair[a], pair[k] - n_effects];
      for (b in 1 : 2) {
        for (l in 1 : 2) {
          total += 0.5 * added[a, k] * added[b, l] * gram[pair[a], pair[b]]
                   * precision[pair[k] - n_effects, pair[l] - n_effects];
        }
      }
    }
  }
  return total;
}
