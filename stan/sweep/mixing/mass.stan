// The masses, and fresh momenta. A learned tau follows a rescaling, and has a momentum of its own too.
array[n_views] vector[n_factors] view_tau;
array[n_views] vector[n_factors] anchor;
array[n_views] vector[n_factors] tau_mass;
array[n_views] vector[n_factors] tau_momentum;
array[n_views, 4] matrix[n_factors, n_factors] following;
matrix[n_factors, n_factors] mass = rep_matrix(n_samples + 10, n_factors, n_factors);
matrix[n_factors, n_factors] coupling = rep_matrix(n_samples, n_factors, n_factors);
for (v in 1 : n_views) {
  int p = view_start[v + 1] - view_start[v];
  vector[n_factors] view_df;
  for (k in 1 : n_factors) {
    view_df[k] = df[k, v];
    view_tau[v, k] = tau[k, v];
    anchor[v, k] = tau[k, v] * (learn_tau ? exp(tether * std_normal_rng()) : 1);
    real by_loadings = 2 * p * (heavy_tails ? df[k, v] / (df[k, v] + 3) : 1);
    tau_mass[v, k] = by_loadings + 1 / square(tether);
    tau_momentum[v, k] = sqrt(tau_mass[v, k]) * std_normal_rng();
    mass[k, k] += learn_tau ? 1 / square(tether) : by_loadings;
  }
  following[v] = view_following(row_range(relative, view_start, v), element_range(noise, view_start, v), anchor[v],
                                view_df, max(element_range(squares, view_start, v)) / view_samples[v],
                                view_samples[v]);
  mass += following[v, 3];
  coupling += following[v, 4];
}
matrix[n_factors, n_factors] momentum = mixing_momentum_rng(mass, coupling);
