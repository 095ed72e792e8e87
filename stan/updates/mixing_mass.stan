// How far each view's loadings follow the scores in mixing.stan, and the mass that then suits the move.
// Both come from the energy's expected curvature. They must depend on nothing that the move changes.
//
// That curvature couples P[l, k] only with P[k, l]. For such a pair, with M the prior's curvature in a view
// and L the data's, loadings that move by x while the scores move by P cost x'Mx + (x - P)'L(x - P). That
// is least at x = (M + L)^-1 L P. So loadings that the data show clearly follow in full, and those that
// are mostly draws from the prior, which would pin the scores for no reason, stay as they are.

// A loading's Fisher information, times its squared prior scale.
real location_information(real df) {
  return df > 0 ? (df + 1) / (df + 3) : 1;
}

// Roughly a loading's mean square over its squared prior scale, when none exceeds `most` times that.
real mean_square(real df, real most) {
  real power = 1 - df / 2 + 1e-9;
  return df > 0 ? fmax(df / 2 * expm1(power * log1p(most)) / power, (df + 3) / (df + 1) * (1 + 1 / (df + 2))) : 1;
}

// For one view, (own, other, mass, coupling), each zero where l = k. The loadings move by
// own .* P + other .* P' + diag(P). A pair's 2 x 2 mass is [mass[l, k], coupling; coupling, mass[k, l]].
// `relative` is each squared prior scale over tau^2, `anchor` stands in for tau, and `largest` bounds the
// squared loadings.
array[] matrix view_following(matrix relative, vector noise, vector anchor, vector df, real largest, int n_samples) {
  int K = cols(relative);
  int p = rows(relative);
  matrix[p, K] precision = 1 ./ relative;
  matrix[K, K] M = cross(relative, precision);
  vector[p] weight = 1 ./ noise;
  vector[K] L = relative' * weight;
  for (l in 1 : K) {
    real size = square(anchor[l]) * mean_square(df[l], largest / square(anchor[l]));
    // Correlated factors make the data stiffer than this says, and following too far is the lesser error.
    L[l] *= 3 * size * n_samples;
    for (k in 1 : K) {
      M[l, k] *= size * location_information(df[k]) / square(anchor[k]);
    }
  }
  array[4] matrix[K, K] parts = rep_array(rep_matrix(0, K, K), 4);
  for (k in 1 : K) {
    for (l in 1 : K) {
      if (l != k) {
        real across = M[k, l] + L[k];
        real per_determinant = 1 / ((M[l, k] + L[l]) * across - square(p));
        parts[1, l, k] = L[l] * across * per_determinant;
        parts[2, l, k] = -p * L[k] * per_determinant;
        parts[3, l, k] = L[l] * (M[l, k] * across - square(p)) * per_determinant;
        parts[4, l, k] = p * L[l] * L[k] * per_determinant;
      }
    }
  }
  return parts;
}

matrix mixing_velocity(matrix momentum, matrix mass, matrix coupling) {
  int K = cols(mass);
  matrix[K, K] velocity;
  for (k in 1 : K) {
    for (l in 1 : K) {
      velocity[l, k] = (mass[k, l] * momentum[l, k] - coupling[l, k] * momentum[k, l])
                       / (mass[k, l] * mass[l, k] - square(coupling[l, k]));
    }
  }
  return velocity;
}

matrix mixing_momentum_rng(matrix mass, matrix coupling) {
  int K = cols(mass);
  matrix[K, K] momentum;
  for (k in 1 : K) {
    momentum[k, k] = sqrt(mass[k, k] + coupling[k, k]) * std_normal_rng();
    for (l in 1 : (k - 1)) {
      momentum[l, k] = sqrt(mass[l, k]) * std_normal_rng();
      momentum[k, l] = coupling[l, k] / mass[l, k] * momentum[l, k]
                       + sqrt(mass[k, l] - square(coupling[l, k]) / mass[l, k]) * std_normal_rng();
    }
  }
  return momentum;
}
