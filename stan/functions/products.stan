// Small products and slices. Each distinct Eigen expression adds to the time of compiling, so they are shared.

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
