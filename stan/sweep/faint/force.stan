// Makes `pull` the whole slope of the log density, and ends the last leap with it.
for (v in 1 : n_views) {
  real by_C = sum(element_range(judged.3, view_start, v))
              + 0.5 * df[k, v] * (view_start[v + 1] - view_start[v]) / view_C[v];
  for (j in 1 : n_rows) {
    pull[j] += row_has_view[v, j] * 2 * by_C * moved[j, column];
  }
}
for (j in 1 : n_rows) {
  pull[j] += prior_slope[j];
  momentum[j] += (leap > 0) * 0.5 * stride * pull[j];
}
