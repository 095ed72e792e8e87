// Lambda <- Lambda T and F <- F T^-T leave F Lambda' unchanged, so only the priors judge T. With the
// tails' xi integrated out, T has this density against the Haar measure of invertible matrices:
//
//   |det T|^(features - samples) * prior(Lambda T) * prior(F T^-T)
//
// Hamiltonian Monte Carlo on that group makes every shear, rotation and rescaling at once.
// `grams[k]` is F' Sigma_k^-1 F. The loadings are cut into tiles that fit the cache, each from one
// view and padded with zeros. `spread` is their squared prior scale, times df under t tails.

// Minus the log prior of one factor's loadings in one view, up to a constant.
real loadings_energy(vector loadings, vector precision, real df) {
  vector[rows(loadings)] ratio = 1 + (df > 0 ? 1 / df : 1) * (loadings .* loadings .* precision);
  return 0.5 * (df > 0 ? (df + 1) * sum_of_logs(ratio) : sum(ratio));
}

real mixing_energy(array[] matrix tiles, array[] matrix spread, array[] vector df, matrix T, matrix undo,
                   array[] matrix grams) {
  int K = cols(T);
  real total = 0;
  matrix[rows(tiles[1]), K] moved;
  vector[rows(tiles[1])] own;
  vector[rows(tiles[1])] precision;
  for (t in 1 : size(tiles)) {
    moved = tiles[t] * T;
    for (k in 1 : K) {
      own = moved[ : , k];
      precision = (df[t, k] > 0 ? df[t, k] : 1) ./ spread[t, : , k];
      total += 2 * loadings_energy(own, precision, df[t, k]);
    }
  }
  for (k in 1 : K) {
    for (a in 1 : K) {
      for (b in 1 : K) {
        total += undo[k, a] * grams[k, a, b] * undo[k, b];
      }
    }
  }
  return 0.5 * total;
}

// The energy's slope along T <- T exp(P), for each element of P.
matrix mixing_slope(array[] matrix tiles, array[] matrix spread, array[] vector df, matrix T, matrix undo,
                    array[] matrix grams, int excess) {
  int K = cols(T);
  matrix[K, K] slope = rep_matrix(0, K, K);
  matrix[K, K] part;
  matrix[rows(tiles[1]), K] moved;
  matrix[rows(tiles[1]), K] pull;
  for (t in 1 : size(tiles)) {
    moved = tiles[t] * T;
    if (df[t, 1] > 0) {
      pull = moved ./ (spread[t] + moved .* moved);
    } else {
      pull = moved ./ spread[t];
    }
    part = moved' * pull;
    for (k in 1 : K) {
      for (l in 1 : K) {
        slope[l, k] += (df[t, k] + 1) * part[l, k];
      }
    }
  }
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

// A loading's Fisher information, times its squared prior scale.
real location_information(real df) {
  return df > 0 ? (df + 1) / (df + 3) : 1;
}

// Roughly a loading's mean square over its squared prior scale, when none exceeds `most` times that.
real mean_square(real df, real most) {
  real power = 1 - df / 2 + 1e-9;
  return df > 0 ? fmax(df / 2 * expm1(power * log1p(most)) / power, (df + 3) / (df + 1) * (1 + 1 / (df + 2))) : 1;
}

// The mass is the energy's expected curvature under the prior, which the move itself leaves alone.
// It couples P[l, k] only with P[k, l]: together they make a stiff shear and a soft rotation.
// Returns the diagonal of each pair's 2 x 2 mass; the coupling is features + samples.
// `largest` is each view's largest variance of a feature, which bounds its squared loadings.
matrix mixing_mass(matrix variance, array[] vector tau, array[] vector df, vector largest,
                   array[] int view_start, int n_samples) {
  int K = cols(variance);
  matrix[K, K] mass = rep_matrix(n_samples + 10, K, K);
  for (v in 1 : rows(largest)) {
    matrix[view_start[v + 1] - view_start[v], K] own = row_range(variance, view_start, v);
    matrix[rows(own), K] precision = 1 ./ own;
    matrix[K, K] overlap = cross(own, precision);
    for (l in 1 : K) {
      real size = mean_square(df[l, v], largest[v] / square(tau[l, v]));
      for (k in 1 : K) {
        mass[l, k] += overlap[l, k] * (k == l ? 1 : size * location_information(df[k, v]));
      }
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
tuple(matrix, real) mixing_rng(matrix loadings, matrix variance, array[] vector view_df,
                               array[] int view_start, matrix mass, array[] matrix grams, int n_samples,
                               real step_size, int n_leapfrog) {
  int K = cols(loadings);
  int excess = rows(loadings) - n_samples;
  real coupling = rows(loadings) + n_samples;
  real half_step = 0.5 * step_size * uniform_rng(0.7, 1.3);

  int p = rows(loadings);
  int height = min(192, p);
  int n_tiles = 0;
  for (v in 1 : (size(view_start) - 1)) {
    n_tiles += (view_start[v + 1] - view_start[v] + height - 1) %/% height;
  }
  array[n_tiles] matrix[height, K] tiles;
  array[n_tiles] matrix[height, K] spread;
  array[n_tiles] vector[K] df;
  int v = 1;
  int before = 0;
  for (t in 1 : n_tiles) {
    v += before + 1 == view_start[v + 1];
    int used = min(height, view_start[v + 1] - 1 - before);
    for (k in 1 : K) {
      df[t, k] = view_df[k, v];
      real widening = df[t, k] > 0 ? df[t, k] : 1;
      for (i in 1 : used) {
        tiles[t, i, k] = loadings[before + i, k];
        spread[t, i, k] = widening * variance[before + i, k];
      }
      for (i in (used + 1) : height) {
        tiles[t, i, k] = 0;
        spread[t, i, k] = 1;
      }
    }
    before += used;
  }

  matrix[K, K] identity = identity_matrix(K);
  matrix[K, K] T = identity;
  matrix[K, K] undo = identity;
  matrix[K, K] momentum = mixing_momentum_rng(mass, coupling);

  real log_ratio = mixing_energy(tiles, spread, df, T, undo, grams)
                   + 0.5 * sum(momentum .* mixing_velocity(momentum, mass, coupling));
  matrix[K, K] slope = mixing_slope(tiles, spread, df, T, undo, grams, excess);
  int n_leaps = n_leapfrog %/% 2 + index_rng(n_leapfrog - n_leapfrog %/% 2 + 2);
  for (leap in 1 : n_leaps) {
    momentum -= half_step * slope;
    // The Cayley map stands in for exp: reversing the velocity inverts it exactly.
    matrix[K, K] behind = identity - half_step * mixing_velocity(momentum, mass, coupling);
    matrix[K, K] cayley = inverse(behind);
    cayley = 2 * cayley - identity;
    T = times(T, cayley);
    undo = inverse(T);
    slope = mixing_slope(tiles, spread, df, T, undo, grams, excess);
    momentum -= half_step * slope;
  }
  log_ratio -= mixing_energy(tiles, spread, df, T, undo, grams) - excess * log(abs(determinant(T)))
               + 0.5 * sum(momentum .* mixing_velocity(momentum, mass, coupling));

  real chance = is_nan(log_ratio) ? 0 : exp(fmin(log_ratio, 0));
  if (!accept_rng(log_ratio)) {
    T = identity;
  }
  return (T, chance);
}
