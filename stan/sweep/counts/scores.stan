// The scores, with the counts' log rates following. So far `shift` is from the prior and the other views.
int by_row = 1;
int first = 1;
int last = n_counted;
matrix[n_counted, n_columns] own = coefficients[latent_feature[count_column]];
matrix[n_counted, n_factors] loadings = own[ : , first_factor : n_columns];
matrix[n_counted, (n_factors * (n_factors + 1)) %/% 2] pairs = pair_products(loadings);
int height = max(24, 16000 %/% n_counted);
for (m in 1 : n_patterns) {
  matrix[n_columns, n_factors] others = total[m];
  int has_counts = 0;
  for (v in 1 : n_views) {
    if (pattern_has_view[m, v] && likelihood[v] == 3) {
      others -= information[v];
      has_counts = 1;
    }
  }
  if (!has_counts) {
    continue;
  }
  matrix[n_factors, n_factors] precision = others[first_factor : n_columns];
  for (part in 0 : ((pattern_start[m + 1] - pattern_start[m] - 1) %/% height)) {
    int top = pattern_start[m] + part * height;
    int bottom = min(top + height, pattern_start[m + 1]) - 1;
    int n = bottom - top + 1;
    matrix[n_columns, n] current = predictors[top : bottom]';
    matrix[n_factors, n] prior_slope = shift[top : bottom]';
    prior_slope -= cross(others, current);
    matrix[n_counted, n] mean = times(own, current);
#include sweep/counts/cells.stan
    matrix[n_factors, n] steps = count_steps_rng(loadings, pairs, weighted, w, residuals, log_rate,
                                                 rep_array(precision, n), prior_slope);
    mean = times(loadings, steps);
    for (f in first : last) {
      for (b in 1 : n) {
        latent[top + b - 1, count_column[f]] += w[f, b] * mean[f, b];
      }
    }
    for (k in 1 : n_factors) {
      for (b in 1 : n) {
        predictors[top + b - 1, n_effects + k] += steps[k, b];
      }
    }
  }
}
