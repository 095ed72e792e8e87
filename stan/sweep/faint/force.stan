// The slope of the log density. The likelihood's is the sum of every feature's residual from the other
// columns, each times its own slope.
matrix[n_features, 1] weights = to_matrix(judged.2);
#include sweep/faint/combined.stan
vector[n_rows] force = combined + prior_slope;
for (v in 1 : n_views) {
  vector[n_columns] along = others[view_start[v] : (view_start[v + 1] - 1)]' * element_range(judged.2, view_start, v);
  vector[n_rows] fitted = applied(moved, along);
  real by_C = sum(element_range(judged.3, view_start, v))
              + 0.5 * df[k, v] * (view_start[v + 1] - view_start[v]) / view_C[v];
  for (j in 1 : n_rows) {
    force[j] += row_has_view[v, j] * (2 * by_C * moved[j, column] - fitted[j]);
  }
}
