// The cells of rows top..bottom and of the count features first..last, laid out as `mean` is: a column
// for each row if `by_row`, and else for each feature. See updates/count_regression.stan.
matrix[rows(mean), cols(mean)] weighted;
matrix[rows(mean), cols(mean)] w;
matrix[rows(mean), cols(mean)] residuals;
matrix[rows(mean), cols(mean)] log_rate;
for (f in first : last) {
  int c = count_column[f];
  int v = feature_view[latent_feature[c]];
  real psi = noise[latent_feature[c]];
  for (j in top : bottom) {
    int a = by_row ? f - first + 1 : j - top + 1;
    int b = by_row ? j - top + 1 : f - first + 1;
    int seen = row_has_view[v, j] && !is_nan(outcome[j, c]);
    real count = seen ? outcome[j, c] : 0;
    w[a, b] = row_has_view[v, j] / (1 + psi * count);
    weighted[a, b] = w[a, b] * count;
    residuals[a, b] = row_has_view[v, j] * (latent[j, c] - mean[a, b]);
    log_rate[a, b] = seen ? latent[j, c] + latent_center[c] + log_size[v, j] : -100;
  }
}
