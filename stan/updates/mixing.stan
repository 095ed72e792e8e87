// Hamiltonian Monte Carlo that makes every shear, rotation and rescaling of the factors at once:
//
//   F <- F T^-T,   view v's Lambda <- Lambda T_v,   and a learned tau moves too
//
// With every T_v = T the fitted values would not change. mixing_mass.stan says why they differ, and
// mixing_energy.stan has the densities. With p_v features in view v and n samples, the Jacobian is
// prod_v |det T_v|^p_v / |det T|^n. The steps are in sweep/mixing/.

// x times the Cayley map of 2 * half. It stands in for exp: reversing the velocity inverts it exactly.
matrix drifted(matrix x, matrix half) {
  int K = cols(half);
  matrix[K, K] behind = identity_matrix(K);
  behind -= half;
  matrix[K, K] ahead = inverse(behind);
  return 2 * times(x, ahead) - x;
}

// A view's velocity, from the scores'. Rescalings are followed in full.
matrix view_velocity(matrix velocity, matrix own, matrix other) {
  int K = cols(own);
  matrix[K, K] followed;
  for (k in 1 : K) {
    for (l in 1 : K) {
      followed[l, k] = (own[l, k] + (l == k)) * velocity[l, k] + other[l, k] * velocity[k, l];
    }
  }
  return followed;
}

// What a view adds to the slope along the scores' velocity. `by_prior` is in loadings over their tau.
matrix view_slope(matrix by_prior, matrix by_data, vector tau, matrix own, matrix other) {
  int K = cols(own);
  matrix[K, K] slope = -by_data;
  for (k in 1 : K) {
    for (l in 1 : K) {
      real along = by_prior[l, k] * tau[l] / tau[k] + by_data[l, k];
      slope[l, k] += (own[l, k] + (l == k)) * along;
      slope[k, l] += other[l, k] * along;
    }
  }
  return slope;
}

// The energy of log(tau), and its slope: p loadings' normalising constants, less the log's Jacobian, and
// tau's prior. The mass must not depend on anything that moves. So it is made from an anchor, drawn
// around log(tau), which then tethers it.
tuple(real, real) tau_terms(real tau, real prior_scale, int p, real anchor, real tether) {
  real pressed = square(tau / prior_scale);
  real strayed = log(tau / anchor) / tether;
  return ((p - 1) * log(tau) + 0.5 * (pressed + square(strayed)), p - 1 + pressed + strayed / tether);
}
