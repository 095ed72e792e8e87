// Each factor is sheared and rescaled, with xi held.
array[n_columns] vector[p] xi = rep_array(rep_vector(1, p), n_columns);
array[n_columns] vector[p] weight;
for (a in 1 : n_columns) {
  if (a > n_effects && keeps_chi) {
    xi[a] = tail_partner(element_range(chi[a - n_effects], view_start, v), own[a], variance[a],
                         rep_vector(df[a - n_effects, v], p));
  }
  weight[a] = 1 ./ (variance[a] .* xi[a]);
}

for (k in 1 : n_factors) {
  int column = n_effects + k;
  vector[p] source = own[column];
  vector[n_columns] shear = view_shear_rng(column, own, weight, grams, precisions, reach, held_gram, held_slope,
                                           held_precision, score_relaxation);
  array[1] int changed = {column};
  matrix[n_columns, 1] move;
  for (a in 1 : n_columns) {
    own[a] += shear[a] * source;
    move[a, 1] = (a == column) - shear[a];
  }
#include sweep/one_view/apply.stan

  real score_squares = score_curvature(column, column, k, k, grams, precisions);
  real score_cross = score_slope(column, k, grams, precisions, reach) - score_squares;
  vector[p] weighted = source .* weight[column];
  real grown = learn_tau ? square(tau[k, v] / tau_prior_scale(tau_scale[v], df[k, v], most_df))
                         : dot_product(weighted, source);
  real held_squares = held_gram[column, column] * held_precision[k, k];
  real c = rescale_rng((learn_tau ? 1 : p) - n_following, score_squares, score_cross, grown + held_squares,
                       held_slope[column, k] - held_squares, (1 - learn_tau) * p + n_following);
  own[column] *= c;
  if (learn_tau) {
    tau[k, v] *= c;
    variance[column] *= square(c);
    weight[column] *= 1 / square(c);
  }
  move = rep_matrix(0, n_columns, 1);
  move[column, 1] = 1 / c;
#include sweep/one_view/apply.stan
}

for (k in 1 : size(chi)) {
  chi[k, first : last] = tail_partner(xi[n_effects + k], own[n_effects + k], variance[n_effects + k],
                                      rep_vector(df[k, v], p));
}
