// The two products with the latent layer, panel by panel.

// Brings a panel into the cache, by reading it in the order of memory. Where the layer outgrows the cache,
// Eigen's own order would take twice as long, unless it multiplies by one column. Returns zero, which the
// caller must use, or the compiler would drop the reads.
real fetched(matrix x, int first, int last, int n_columns) {
  if (n_columns == 1 || size(x) <= 1.2e6) {
    return 0;
  }
  real total = 0;
  for (c in first : last) {
    for (line in 0 : ((rows(x) - 1) %/% 8)) {
      total += x[1 + 8 * line, c];
    }
  }
  return 0 * total;
}

// x * weights, over some of the panels
matrix latent_times(matrix x, matrix weights, array[] int start, int first_panel, int last_panel) {
  matrix[rows(x), cols(weights)] result = rep_matrix(0, rows(x), cols(weights));
  for (b in first_panel : last_panel) {
    int last = start[b + 1] - 1;
    matrix[last - start[b] + 1, cols(weights)] part = weights[start[b] : last];
    part[1, 1] += fetched(x, start[b], last, cols(weights));
    matrix[rows(x), cols(weights)] product = x[1 : rows(x), start[b] : last] * part;
    result += product;
  }
  return result;
}

// x' * predictors
matrix latent_cross(matrix x, matrix predictors, array[] int start) {
  matrix[cols(x), cols(predictors)] result;
  matrix[rows(x), cols(predictors)] part = predictors;
  for (b in 1 : (size(start) - 1)) {
    int last = start[b + 1] - 1;
    part[1, 1] += fetched(x, start[b], last, cols(predictors));
    matrix[last - start[b] + 1, cols(predictors)] product = x[1 : rows(x), start[b] : last]' * part;
    result[start[b] : last] = product;
  }
  return result;
}
