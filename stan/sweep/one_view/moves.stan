// Moves of view v's coefficients, with the scores of the patterns that follow.
int first = view_start[v];
int last = view_start[v + 1] - 1;
array[n_columns] vector[p] own;
array[n_columns] vector[p] variance;
for (a in 1 : n_columns) {
  own[a] = coefficients[first : last, a];
  variance[a] = variances[a, first : last];
}

array[n_patterns] matrix[n_columns, n_columns] grams = rep_array(rep_matrix(0, n_columns, n_columns), n_patterns);
array[n_patterns] matrix[n_factors, n_factors] precisions;
matrix[n_columns, n_factors] reach = rep_matrix(0, n_columns, n_factors);
matrix[n_columns, n_columns] held_gram = rep_matrix(0, n_columns, n_columns);
matrix[n_columns, n_factors] held_reach = rep_matrix(0, n_columns, n_factors);
shift -= view_shift[v];
for (m in 1 : n_patterns) {
  matrix[pattern_start[m + 1] - pattern_start[m], n_columns] part = row_range(predictors, pattern_start, m);
  total[m] -= 1.0 * pattern_has_view[m, v] * information[v];
  precisions[m] = total[m, first_factor : n_columns];
  if (follows[m]) {
    matrix[n_effects, n_factors] by_effect = total[m, 1 : n_effects];
    grams[m] = cross(part, part);
    matrix[rows(part), n_factors] pulled = row_range(shift, pattern_start, m)
                                           - times(row_range(design, pattern_start, m), by_effect);
    reach += cross(part, pulled);
  } else if (pattern_has_view[m, v]) {
    held_gram += cross(part, part);
    held_reach += cross(part, row_range(view_shift[v], pattern_start, m));
  }
}

// In the end, the following rows of [X F] are multiplied by the transpose of this.
matrix[n_columns, n_columns] change = identity_matrix(n_columns);
matrix[n_columns, n_factors] held_slope;
matrix[n_factors, n_factors] held_precision;
(held_slope, held_precision) = held_terms(change, held_gram, held_reach, information[v]);
{
#include sweep/one_view/turns.stan
}
{
#include sweep/one_view/shears.stan
}

matrix[n_columns, n_columns] transposed = change';
matrix[n_factors, n_factors] undo_factors;
(information[v], undo_factors) = moved_information(change, information[v]);
view_shift[v] = times(view_shift[v], undo_factors);
shift += view_shift[v];
for (m in 1 : n_patterns) {
  total[m] += 1.0 * pattern_has_view[m, v] * information[v];
  if (follows[m]) {
    predictors[pattern_start[m] : (pattern_start[m + 1] - 1)] = times(row_range(predictors, pattern_start, m), transposed);
  }
}
for (a in 1 : n_columns) {
  coefficients[first : last, a] = own[a];
}
