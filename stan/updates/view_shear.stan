// One view's f - [X F] d, with d_a times f's loadings added to every other column a. With xi held, d is
// normal. `weights` is one over each coefficient's prior variance; see also view_energy.stan.
vector view_shear_rng(int column, array[] vector coefficients, array[] vector weights, array[] matrix grams,
                      array[] matrix precisions, matrix reach, matrix held_gram, matrix held_slope,
                      matrix held_precision, real relaxation) {
  int width = rows(reach);
  int k = column - width + cols(reach);
  matrix[width, width] precision;
  matrix[1, width] shift;
  vector[rows(weights[1])] weighted;
  for (a in 1 : width) {
    for (b in 1 : width) {
      precision[b, a] = a == column || b == column ? 0
                        : score_curvature(b, a, k, k, grams, precisions) + held_gram[b, a] * held_precision[k, k];
    }
    weighted = coefficients[column] .* weights[a];
    precision[a, a] += dot_product(weighted, coefficients[column]);
    shift[1, a] = score_slope(a, k, grams, precisions, reach) - dot_product(weighted, coefficients[a])
                  - held_slope[a, k];
  }
  // Few rows and tiny loadings would leave d all but free, and rounding would wreck the state. So d is
  // drawn given an anchor, which is itself drawn at a standard normal distance from the present state.
  for (a in 1 : width) {
    precision[a, a] += 1;
    shift[1, a] += std_normal_rng();
  }
  matrix[1, width] here = rep_matrix(0, 1, width);
  vector[width] shear = to_vector(scores_rng(here, shift, precision, 0, relaxation));
  shear[column] = 0; // a factor is not sheared along itself
  return shear;
}
