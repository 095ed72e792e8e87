// One view's f - [X F] d, with d_a times f's loadings added to every other column a. With xi held, d is
// normal. `weights` is one over each coefficient's prior variance; see also view_energy.stan.
vector view_shear_rng(int column, array[] vector coefficients, array[] vector weights, array[] matrix grams,
                      array[] matrix precisions, matrix reach, real relaxation) {
  int width = rows(reach);
  int k = column - width + cols(reach);
  matrix[width, width] precision;
  matrix[1, width] shift;
  vector[rows(weights[1])] weighted;
  for (a in 1 : width) {
    for (b in 1 : width) {
      precision[b, a] = a == column || b == column ? 0 : score_curvature(b, a, k, k, grams, precisions);
    }
    weighted = coefficients[column] .* weights[a];
    precision[a, a] += dot_product(weighted, coefficients[column]);
    shift[1, a] = score_slope(a, k, grams, precisions, reach) - dot_product(weighted, coefficients[a]);
  }
  precision[column, column] = 1; // a factor is not sheared along itself
  matrix[1, width] here = rep_matrix(0, 1, width);
  vector[width] shear = to_vector(scores_rng(here, shift, precision, 0, relaxation));
  shear[column] = 0;
  return shear;
}
