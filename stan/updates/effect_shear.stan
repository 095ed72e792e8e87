// f_k + X c with beta - lambda_k c' leaves the fit unchanged. Given the rest, c is normal with
//
//   precision = X' Sigma_k^-1 X + sum_i lambda_ik^2 / effect_variance_i
//   shift     = sum_i lambda_ik beta_i / effect_variance_i - X' Sigma_k^-1 f_k
//
// `gram` is [X F]' Sigma_k^-1 [X F] and `coefficients` is [beta Lambda]; both have factor k at `column`.
vector effect_shear_rng(matrix gram, matrix coefficients, vector effect_variance, int column,
                        int n_effects) {
  vector[rows(coefficients)] weighted = coefficients[ : , column] ./ effect_variance;
  real pinned = dot_product(weighted, coefficients[ : , column]);
  matrix[n_effects, n_effects] precision = gram[1 : n_effects, 1 : n_effects];
  matrix[1, n_effects] shift;
  for (a in 1 : n_effects) {
    precision[a, a] += pinned;
    shift[1, a] = dot_product(weighted, coefficients[ : , a]) - gram[a, column];
  }
  return to_vector(scores_rng(shift, shift, precision, 0, 0));
}
