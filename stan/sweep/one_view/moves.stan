// Moves of one view that some samples lack. See updates/view_energy.stan.
int v = categorical_rng(lacking_share);
int first = view_start[v];
int last = view_start[v + 1] - 1;
int p = last - first + 1;
array[n_columns] vector[p] own;
array[n_columns] vector[p] variance;
for (a in 1 : n_columns) {
  own[a] = coefficients[first : last, a];
  variance[a] = variances[a, first : last];
}

array[n_patterns] matrix[n_columns, n_columns] grams;
array[n_patterns] matrix[n_factors, n_factors] precisions;
matrix[n_columns, n_factors] reach = rep_matrix(0, n_columns, n_factors);
shift -= view_shift[v];
for (m in 1 : n_patterns) {
  matrix[pattern_start[m + 1] - pattern_start[m], n_columns] part = row_range(predictors, pattern_start, m);
  part *= 1.0 * pattern_has_view[m, v];
  matrix[n_columns, n_factors] others = total[m] - information[v];
  matrix[n_effects, n_factors] by_effect = others[1 : n_effects];
  matrix[rows(part), n_factors] pulled = row_range(shift, pattern_start, m)
                                         - times(row_range(design, pattern_start, m), by_effect);
  grams[m] = cross(part, part);
  precisions[m] = others[first_factor : n_columns];
  reach += cross(part, pulled);
}

// In the end, the view's rows of [X F] are multiplied by the transpose of this.
matrix[n_columns, n_columns] change = identity_matrix(n_columns);
{
#include sweep/one_view/turns.stan
}
{
#include sweep/one_view/shears.stan
}

matrix[n_columns, n_columns] transposed = change';
for (m in 1 : n_patterns) {
  if (pattern_has_view[m, v]) {
    predictors[pattern_start[m] : (pattern_start[m + 1] - 1)] = times(row_range(predictors, pattern_start, m), transposed);
  }
}
for (a in 1 : n_columns) {
  coefficients[first : last, a] = own[a];
}
