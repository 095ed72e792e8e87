// One column of coefficients given the others. The data say estimate_i ~ N(lambda_i, error_i), with
//
//   estimate_i = (B_ik - sum_{l != k} lambda_il C_lk) / C_kk,   error_i = psi_i / C_kk
//
// where B = Y'[X F], and C = [X F]'[X F] over the rows that have the feature's view.
tuple(vector, vector) column_evidence(int k, matrix coefficients, matrix products, array[] matrix grams,
                                      vector noise, array[] int view_start) {
  vector[rows(noise)] estimate;
  vector[rows(noise)] error;
  for (v in 1 : size(grams)) {
    int first = view_start[v];
    int last = view_start[v + 1] - 1;
    vector[cols(coefficients)] others = grams[v][ : , k];
    // A covariate can be zero in every row of a view.
    real per_square = 1 / (others[k] + 1e-12);
    others[k] = 0;
    vector[last - first + 1] explained = coefficients[first : last] * others;
    for (i in first : last) {
      estimate[i] = (products[i, k] - explained[i - first + 1]) * per_square;
      error[i] = noise[i] * per_square;
    }
  }
  return (estimate, error);
}

// The conjugate result: under a N(0, variance) prior, the posterior's mean and standard deviation.
tuple(vector, vector) conjugate(vector estimate, vector error, vector variance) {
  vector[rows(error)] weight = variance ./ (variance + error);
  vector[rows(error)] mean = weight .* estimate;
  vector[rows(error)] sd = sqrt(weight .* error);
  return (mean, sd);
}

// A column's standardised distance from its conditional mean is N(0, 1) whatever the prior variance.
// So it carries over the updates that integrate the column out, and can be overrelaxed.
vector loadings_rng(vector loadings, vector estimate, vector error, vector old_variance,
                    vector variance, vector relaxation) {
  int p = rows(loadings);
  tuple(vector[p], vector[p]) old = conjugate(estimate, error, old_variance);
  tuple(vector[p], vector[p]) now = conjugate(estimate, error, variance);
  vector[p] distance = (loadings - old.1) ./ old.2;
  vector[p] refresh = sqrt(1 - square(relaxation));
  for (i in 1 : p) {
    real innovation = std_normal_rng();
    distance[i] = old.2[i] > 0 ? relaxation[i] * distance[i] + refresh[i] * innovation : innovation;
  }
  return now.1 + now.2 .* distance;
}
