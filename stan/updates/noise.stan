// Each feature's residual sum of squares, from y'y, B and C alone.
vector residual_squares(vector squares, matrix coefficients, matrix products, array[] matrix grams,
                        array[] int view_start) {
  vector[rows(squares)] residual = squares;
  for (v in 1 : size(grams)) {
    int before = view_start[v] - 1;
    matrix[view_start[v + 1] - view_start[v], cols(products)] part
      = coefficients[view_start[v] : (view_start[v + 1] - 1)];
    matrix[cols(products), cols(products)] gram = grams[v];
    matrix[rows(part), cols(part)] fitted = times(part, gram);
    for (k in 1 : cols(part)) {
      for (i in 1 : rows(part)) {
        residual[before + i] += part[i, k] * (fitted[i, k] - 2 * products[before + i, k]);
      }
    }
  }
  return residual;
}

// psi_i | rest ~ InvGamma(shape + n / 2, rate + residual_i / 2). A probit view has psi = 1.
vector noise_rng(vector residual, real shape, real rate, array[] int feature_view,
                 array[] int view_samples, array[] int likelihood) {
  vector[rows(residual)] noise;
  for (i in 1 : rows(residual)) {
    int v = feature_view[i];
    noise[i] = likelihood[v] == 2 ? 1 : (rate + 0.5 * residual[i]) / unit_gamma_rng(shape + 0.5 * view_samples[v]);
  }
  return noise;
}
