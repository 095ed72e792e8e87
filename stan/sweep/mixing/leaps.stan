// Leapfrog. `log_ratio` gains the total energy at the start, and loses that at the end.
real half_step = 0.5 * step_size * uniform_rng(0.7, 1.3);
int n_leaps = n_leapfrog %/% 2 + index_rng(n_leapfrog - n_leapfrog %/% 2 + 2);
for (leap in 0 : n_leaps) {
  int side = (leap == 0) - (leap == n_leaps);
  real kick = (side == 0 ? 2 : 1) * half_step;

  array[n_views] matrix[n_factors, n_factors] over_tau;
  for (v in 1 : n_views) {
    over_tau[v] = diag_post_multiply(view_T[v], 1 ./ view_tau[v]);
  }
  array[n_views] matrix[n_factors, n_factors] by_prior = tiles_slopes(tiles, spread, tile_view, df, over_tau);
  matrix[n_factors, n_factors] slope = scores_slope(undo, score_grams);
  real energy = -0.5 * trace(slope);
  for (v in 1 : n_views) {
    int p = view_start[v + 1] - view_start[v];
    tuple(real, matrix[n_factors, n_factors]) by_data
      = data_terms(view_T[v], undo, view_gram[v], information[v], misfit[v]);
    slope += view_slope(by_prior[v], by_data.2, view_tau[v], following[v, 1], following[v, 2]);
    energy += by_data.1 - (side == 0 ? 0 : p * log_determinant(view_T[v]));
    for (k in 1 : (learn_tau * n_factors)) {
      tuple(real, real) own = tau_terms(view_tau[v, k], tau_prior_scale(tau_scale[v], df[k, v], most_df), p,
                                        anchor[v, k], tether);
      real tau_slope = own.2 - by_prior[v, k, k];
      real kicked = tau_momentum[v, k] - kick * tau_slope;
      energy += own.1 + 0.5 * square(leap == 0 ? tau_momentum[v, k] : kicked) / tau_mass[v, k];
      tau_momentum[v, k] = kicked;
      slope[k, k] += tau_slope;
    }
  }
  for (k in 1 : n_factors) {
    slope[k, k] -= n_features - n_samples;
  }
  matrix[n_factors, n_factors] kicked = momentum - kick * slope;
  if (side != 0) {
    matrix[n_factors, n_factors] at_end = leap == 0 ? momentum : kicked;
    log_ratio += side * (energy + tiles_energy(tiles, spread, tile_view, df, over_tau) + n_samples * log_determinant(T)
                         + 0.5 * sum(at_end .* mixing_velocity(at_end, mass, coupling)));
  }
  momentum = kicked;

  if (leap < n_leaps) {
    matrix[n_factors, n_factors] half = half_step * mixing_velocity(momentum, mass, coupling);
    T = drifted(T, half);
    undo = inverse(T);
    for (v in 1 : n_views) {
      view_T[v] = drifted(view_T[v], view_velocity(half, following[v, 1], following[v, 2]));
      for (k in 1 : (learn_tau * n_factors)) {
        view_tau[v, k] *= exp(2 * (half[k, k] + half_step * tau_momentum[v, k] / tau_mass[v, k]));
      }
    }
  }
}
