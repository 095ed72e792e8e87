// The two products with the data, where most of a sweep's arithmetic is. Panels skip zero blocks.

int outgrow_cache(array[] int start, array[] int top, array[] int bottom) {
  real cells = 0;
  for (b in 1 : size(top)) {
    cells += (bottom[b] - top[b] + 1.0) * (start[b + 1] - start[b]);
  }
  return cells > 1.2e6;
}

// Brings a panel into the cache, by reading it in the order of memory. Eigen's own order would take
// twice as long, unless it multiplies by one column. Returns zero, which the caller must use, or the
// compiler would drop the reads.
real fetched(matrix x, int top, int bottom, int first, int last) {
  real total = 0;
  for (c in first : last) {
    for (line in 0 : ((bottom - top) %/% 8)) {
      total += x[top + 8 * line, c];
    }
  }
  return 0 * total;
}

// data * weights, over some of the panels
matrix panel_times(matrix x, matrix weights, array[] int start, array[] int top, array[] int bottom,
                   int first_panel, int last_panel) {
  matrix[rows(x), cols(weights)] result = rep_matrix(0, rows(x), cols(weights));
  int fetches = cols(weights) > 1 && outgrow_cache(start, top, bottom);
  for (b in first_panel : last_panel) {
    int last = start[b + 1] - 1;
    matrix[last - start[b] + 1, cols(weights)] part = weights[start[b] : last];
    part[1, 1] += fetches ? fetched(x, top[b], bottom[b], start[b], last) : 0;
    matrix[bottom[b] - top[b] + 1, cols(weights)] product = x[top[b] : bottom[b], start[b] : last] * part;
    product += result[top[b] : bottom[b]];
    result[top[b] : bottom[b]] = product;
  }
  return result;
}

// data' * predictors
matrix panel_cross(matrix x, matrix predictors, array[] int start, array[] int top, array[] int bottom) {
  matrix[cols(x), cols(predictors)] result;
  int fetches = cols(predictors) > 1 && outgrow_cache(start, top, bottom);
  for (b in 1 : size(top)) {
    int last = start[b + 1] - 1;
    matrix[bottom[b] - top[b] + 1, cols(predictors)] part = predictors[top[b] : bottom[b]];
    part[1, 1] += fetches ? fetched(x, top[b], bottom[b], start[b], last) : 0;
    matrix[last - start[b] + 1, cols(predictors)] product = x[top[b] : bottom[b], start[b] : last]' * part;
    result[start[b] : last] = product;
  }
  return result;
}

matrix times(matrix a, matrix b) {
  return a * b;
}

matrix cross(matrix a, matrix b) {
  return a' * b;
}

vector applied(matrix a, vector x) {
  return a * x;
}

vector column_squares(matrix x) {
  vector[cols(x)] squares;
  for (i in 1 : cols(x)) {
    squares[i] = dot_self(x[ : , i]);
  }
  return squares;
}

// predictors' * predictors over the rows that have each view.
array[] matrix view_grams(matrix predictors, array[] int pattern_start, array[,] int pattern_has_view) {
  int width = cols(predictors);
  int n_views = size(pattern_has_view[1]);
  array[n_views] matrix[width, width] grams = rep_array(rep_matrix(0, width, width), n_views);
  for (m in 1 : size(pattern_has_view)) {
    matrix[pattern_start[m + 1] - pattern_start[m], width] part
      = predictors[pattern_start[m] : (pattern_start[m + 1] - 1)];
    matrix[width, width] gram = cross(part, part);
    for (v in 1 : n_views) {
      if (pattern_has_view[m, v]) {
        grams[v] += gram;
      }
    }
  }
  return grams;
}

// U with U'U = x. Unlike cholesky_decompose, it accepts the rounding asymmetry of an inverse.
matrix upper_cholesky(matrix x) {
  int K = rows(x);
  matrix[K, K] root = rep_matrix(0, K, K);
  for (k in 1 : K) {
    for (l in k : K) {
      real rest = x[k, l];
      for (m in 1 : (k - 1)) {
        rest -= root[m, k] * root[m, l];
      }
      root[k, l] = l == k ? sqrt(rest) : rest / root[k, k];
    }
  }
  return root;
}

matrix take_rows(matrix x, array[] int chosen) {
  return size(chosen) == rows(x) ? x : x[chosen];
}

// The rows of one view or pattern.
matrix row_range(matrix x, array[] int start, int part) {
  return x[start[part] : (start[part + 1] - 1)];
}

vector element_range(vector x, array[] int start, int part) {
  return x[start[part] : (start[part + 1] - 1)];
}

// sum(log(x)), with one logarithm for every four elements.
real sum_of_logs(vector x) {
  int n = rows(x) %/% 4;
  vector[n] joined = x[1 : n] .* x[(n + 1) : (2 * n)] .* x[(2 * n + 1) : (3 * n)] .* x[(3 * n + 1) : (4 * n)];
  real total = sum(log(joined));
  for (i in (4 * n + 1) : rows(x)) {
    total += log(x[i]);
  }
  return total;
}
