// Each count feature's coefficients with xi held, and then its psi, with its log rates
// following. Many covariates, as of a batch, are left to the column updates: the cost is cubic.
int by_row = 0;
int top = 1;
int bottom = n_rows;
int n_known = n_effects <= 12 ? n_effects : 1;
int n_moved = n_known + n_factors;
array[n_moved] int moved;
for (a in 1 : n_moved) {
  moved[a] = a <= n_known ? a : n_effects + a - n_known;
}
matrix[n_rows, n_moved] x = predictors[ : , moved];
matrix[n_rows, (n_moved * (n_moved + 1)) %/% 2] pairs = pair_products(x);
int width = max(8, 16000 %/% n_rows);
for (part in 0 : ((n_counted - 1) %/% width)) {
  int first = part * width + 1;
  int last = min(first + width - 1, n_counted);
  int n = last - first + 1;
  array[n] int feature = latent_feature[count_column[first : last]];
  matrix[n_columns, n] current = coefficients[feature]';
  matrix[n_moved, n] prior_slope;
  matrix[n_moved, n] xi = rep_matrix(1, n_moved, n);
  array[n] matrix[n_moved, n_moved] prior_precision = rep_array(rep_matrix(0, n_moved, n_moved), n);
  for (b in 1 : n) {
    int i = feature[b];
    for (a in 1 : n_moved) {
      real variance = variances[moved[a], i];
      if (a > n_known && keeps_chi) {
        xi[a, b] = one_tail_partner(chi[a - n_known, i], coefficients[i, moved[a]], variance, df[a - n_known, feature_view[i]]);
      }
      prior_precision[b, a, a] = 1 / (variance * xi[a, b]);
      prior_slope[a, b] = -coefficients[i, moved[a]] * prior_precision[b, a, a];
    }
  }
  matrix[n_rows, n] mean = times(predictors, current);
#include sweep/counts/cells.stan
  matrix[n_moved, n] steps = rep_matrix(0, n_moved, n);
  if (!hard_constraint) {
    steps = count_steps_rng(x, pairs, weighted, w, residuals, log_rate, prior_precision, prior_slope);
  }
  mean = times(x, steps);

  for (b in 1 : n) {
    int i = feature[b];
    int c = count_column[first + b - 1];
    for (a in 1 : n_moved) {
      coefficients[i, moved[a]] += steps[a, b];
      if (a > n_known && keeps_chi) {
        chi[a - n_known, i] = one_tail_partner(xi[a, b], coefficients[i, moved[a]], variances[moved[a], i],
                                         df[a - n_known, feature_view[i]]);
      }
    }
    vector[n_rows] followed = w[ : , b] .* mean[ : , b];
    vector[n_rows] counts;
    vector[n_rows] own_residual;
    vector[n_rows] own_log_rate;
    for (j in 1 : n_rows) {
      counts[j] = log_rate[j, b] > -100 ? outcome[j, c] : 0;
      own_residual[j] = row_has_view[feature_view[i], j] * (residuals[j, b] + followed[j] - mean[j, b]);
      own_log_rate[j] = log_rate[j, b] + followed[j];
    }
    real stretch = count_noise_rng(counts, own_residual, own_log_rate, noise[i], noise_shape, noise_rate);
    noise[i] *= square(stretch);
    followed += (stretch - 1) * own_residual;
    latent[ : , c] += followed;
  }
}
