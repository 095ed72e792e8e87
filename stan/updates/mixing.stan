// Lambda <- Lambda T and F <- F T^-T leave F Lambda' unchanged, so only the priors judge T. With the
// tails' xi integrated out, T has this density against the Haar measure of invertible matrices:
//
//   |det T|^(features - samples) * prior(Lambda T) * prior(F T^-T)
//
// Hamiltonian Monte Carlo on that group makes every shear, rotation and rescaling at once.
// `grams[k]` is F' Sigma_k^-1 F, and `precision` is one over each loading's squared prior scale.

real mixing_energy(matrix loadings, matrix precision, real df, matrix undo, array[] matrix grams) {
  real total = 0;
  for (k in 1 : cols(loadings)) {
    vector[rows(loadings)] ratio = loadings[ : , k] .* loadings[ : , k] .* precision[ : , k];
    if (df > 0) {
      ratio = 1 + ratio * (1 / df);
    }
    total += df > 0 ? (df + 1) * sum_of_logs(ratio) : sum(ratio);
    for (a in 1 : cols(loadings)) {
      for (b in 1 : cols(loadings)) {
        total += undo[k, a] * grams[k, a, b] * undo[k, b];
      }
    }
  }
  return 0.5 * total;
}

// The energy's slope along T <- T exp(P), for each element of P.
matrix mixing_slope(matrix loadings, matrix variance, real df, matrix undo, array[] matrix grams,
                    int excess) {
  int K = cols(loadings);
  matrix[rows(loadings), K] pull;
  if (df > 0) {
    pull = (df + 1) * loadings ./ (df * variance + loadings .* loadings);
  } else {
    pull = loadings ./ variance;
  }
  matrix[K, K] slope = cross(loadings, pull);
  for (l in 1 : K) {
    for (a in 1 : K) {
      real along = 0;
      for (b in 1 : K) {
        along += undo[l, b] * grams[l, b, a];
      }
      for (k in 1 : K) {
        slope[l, k] -= along * undo[k, a];
      }
    }
    slope[l, l] -= excess;
  }
  return slope;
}

// The mass is the energy's expected curvature under the prior, which the move itself leaves alone.
// It couples P[l, k] only with P[k, l]: together they make a stiff shear and a soft rotation.
// Returns the diagonal of each pair's 2 x 2 mass; the coupling is features + samples.
matrix mixing_mass(matrix variance, matrix precision, real df, int n_samples) {
  int K = cols(variance);
  real stiffness = df > 0 ? 1 + 1.5 / fmax(df, 3) : 1;
  matrix[K, K] mass = cross(variance, precision);
  for (k in 1 : K) {
    for (l in 1 : K) {
      mass[l, k] = stiffness * mass[l, k] + n_samples + 10;
    }
  }
  return mass;
}

matrix mixing_velocity(matrix momentum, matrix mass, real coupling) {
  int K = cols(mass);
  matrix[K, K] velocity;
  for (k in 1 : K) {
    for (l in 1 : K) {
      velocity[l, k] = (mass[k, l] * momentum[l, k] - coupling * momentum[k, l])
                       / (mass[k, l] * mass[l, k] - square(coupling));
    }
  }
  return velocity;
}

matrix mixing_momentum_rng(matrix mass, real coupling) {
  int K = cols(mass);
  matrix[K, K] momentum;
  for (k in 1 : K) {
    momentum[k, k] = sqrt(mass[k, k] + coupling) * std_normal_rng();
    for (l in 1 : (k - 1)) {
      momentum[l, k] = sqrt(mass[l, k]) * std_normal_rng();
      momentum[k, l] = coupling / mass[l, k] * momentum[l, k]
                       + sqrt(mass[k, l] - square(coupling) / mass[l, k]) * std_normal_rng();
    }
  }
  return momentum;
}

// Returns T (the identity if the proposal is rejected) and the acceptance probability.
tuple(matrix, real) mixing_rng(matrix loadings, matrix variance, real df, array[] matrix grams,
                               int n_samples, real step_size, int n_leapfrog) {
  int K = cols(loadings);
  int excess = rows(loadings) - n_samples;
  real coupling = rows(loadings) + n_samples;
  real half_step = 0.5 * step_size * uniform_rng(0.7, 1.3);
  matrix[rows(loadings), K] precision = 1 ./ variance;
  matrix[K, K] mass = mixing_mass(variance, precision, df, n_samples);
  matrix[K, K] identity = identity_matrix(K);
  matrix[K, K] T = identity;
  matrix[K, K] undo = identity;
  matrix[rows(loadings), K] moved = loadings;
  matrix[K, K] momentum = mixing_momentum_rng(mass, coupling);

  real log_ratio = mixing_energy(moved, precision, df, undo, grams)
                   + 0.5 * sum(momentum .* mixing_velocity(momentum, mass, coupling));
  matrix[K, K] slope = mixing_slope(moved, variance, df, undo, grams, excess);
  int n_leaps = n_leapfrog %/% 2 + index_rng(n_leapfrog - n_leapfrog %/% 2 + 2);
  for (leap in 1 : n_leaps) {
    momentum -= half_step * slope;
    // The Cayley map stands in for exp: reversing the velocity inverts it exactly.
    matrix[K, K] behind = identity - half_step * mixing_velocity(momentum, mass, coupling);
    matrix[K, K] cayley = inverse(behind);
    cayley = 2 * cayley - identity;
    T = times(T, cayley);
    undo = inverse(T);
    moved = times(loadings, T);
    slope = mixing_slope(moved, variance, df, undo, grams, excess);
    momentum -= half_step * slope;
  }
  log_ratio -= mixing_energy(moved, precision, df, undo, grams) - excess * log(abs(determinant(T)))
               + 0.5 * sum(momentum .* mixing_velocity(momentum, mass, coupling));

  real chance = is_nan(log_ratio) ? 0 : exp(fmin(log_ratio, 0));
  if (!accept_rng(log_ratio)) {
    T = identity;
  }
  return (T, chance);
}
