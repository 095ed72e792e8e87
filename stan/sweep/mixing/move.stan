// One trajectory of updates/mixing.stan.
matrix[n_rows, n_factors] scores = predictors[ : , first_factor : n_columns];
matrix[n_features, n_factors] relative; // squared prior scales, over tau^2
for (k in 1 : n_factors) {
  relative[ : , k] = levels[k] .* prior_boost(active[k], base, pathway_start, slots.1, slots.2);
}
#include sweep/mixing/judges.stan
#include sweep/mixing/mass.stan

matrix[n_factors, n_factors] T = identity_matrix(n_factors);
matrix[n_factors, n_factors] undo = T;
array[n_views] matrix[n_factors, n_factors] view_T = rep_array(T, n_views);
real log_ratio = 0;
#include sweep/mixing/leaps.stan

mixing_acceptance = is_nan(log_ratio) ? 0 : exp(fmin(log_ratio, 0));
if (accept_rng(log_ratio)) {
  matrix[n_factors, n_factors] undone = undo';
  predictors[ : , first_factor : n_columns] = times(scores, undone);
  for (v in 1 : n_views) {
    int first = view_start[v];
    int last = view_start[v + 1] - 1;
    matrix[last - first + 1, n_factors] moved = coefficients[first : last, first_factor : n_columns] * view_T[v];
    coefficients[first : last, first_factor : n_columns] = moved;
    moved = products[first : last, first_factor : n_columns] * undone;
    products[first : last, first_factor : n_columns] = moved;
    for (k in 1 : n_factors) {
      tau[k, v] = view_tau[v, k];
    }
  }
}
