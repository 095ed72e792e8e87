// Scores given the loadings. The rows of one pattern share a precision matrix:
//
//   f_j ~ N(covariance * shift_j, covariance),  covariance^-1 = prior precision + Lambda' Psi^-1 Lambda

// K rows whose cross-product is that of n rows of standard normals (Bartlett).
matrix wishart_root_rng(int n, int K) {
  matrix[K, K] root = rep_matrix(0, K, K);
  for (k in 1 : K) {
    root[k, k] = sqrt(2 * unit_gamma_rng(0.5 * (n - k + 1)));
    for (l in (k + 1) : K) {
      root[k, l] = std_normal_rng();
    }
  }
  return root;
}

// A negative `relaxation` lands on the far side of the mean (Adler's overrelaxation), which keeps
// the conditional and stops scores and loadings from holding each other in place.
matrix scores_rng(matrix scores, matrix shift, matrix precision, int n_hidden, real relaxation) {
  int n = rows(scores);
  int K = cols(scores);
  matrix[K, K] covariance = inverse(precision);
  matrix[K, K] root = upper_cholesky(covariance);
  matrix[n, K] mean = times(shift, covariance);
  matrix[n, K] innovation;
  for (k in 1 : K) {
    innovation[ : , k] = normals_rng(n);
  }
  matrix[n, K] noise = times(innovation, root);
  matrix[n, K] drawn = mean + relaxation * (scores - mean) + sqrt(1 - square(relaxation)) * noise;
  if (n_hidden > 0) {
    drawn[(n - K + 1) : n] = times(wishart_root_rng(n_hidden, K), root);
  }
  return drawn;
}
