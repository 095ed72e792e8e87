// Metropolis on one indicator, with both the loadings and the xi of its members summed out. Each member
// of a large set pins it a little in indicators.stan, and together they can pin it for long.
//
// Member i's variance V = unit * boost * xi is InvGamma(df / 2, df * unit * boost / 2), and
// estimate ~ N(0, V + error). The axis of log(V) is cut into windows, and each window into equal cells.
// Holding V's window and its place within a cell leaves a finite sum over the cells, which is exact.
// The windows are laid out without regard to the indicator, and one of them holds nearly all the mass.
// The cells are too coarse for a df above 15, where xi hardly pins anything.

// Returns whether the indicator flips, and the members' xi. `before` and `after` are unit * boost.
tuple(int, vector) sticky_flip_rng(real prior_log_ratio, vector before, vector after, vector xi, vector df,
                                   vector estimate, vector error) {
  int n = rows(xi);
  int n_cells = 8;
  vector[n] squares = estimate .* estimate;
  vector[n] start = 0.05 * fmin(df, 4) .* before .* after ./ (before + after);
  vector[n] width = 20 * (before + after + squares + error) ./ start;
  width = log(width) * (1.0 / n_cells);
  vector[n] position = before .* xi ./ start;
  position = log(position);

  // One element for each cell of each member.
  vector[n * n_cells] log_variance;
  array[n * n_cells] int owner;
  for (i in 1 : n) {
    real cell = floor(position[i] / width[i]);
    real lowest = position[i] + log(start[i]) - (cell - n_cells * floor(cell / n_cells)) * width[i];
    for (c in 1 : n_cells) {
      log_variance[(c - 1) * n + i] = lowest + (c - 1) * width[i];
      owner[(c - 1) * n + i] = i;
    }
  }
  vector[n * n_cells] variance = exp(log_variance);
  vector[n * n_cells] precision = 1 ./ (variance + error[owner]);
  vector[n * n_cells] root = sqrt(precision);
  array[2] vector[n] scale = {before, after};
  array[2] vector[n] total = rep_array(rep_vector(0, n), 2);
  vector[n * n_cells] weight;
  for (side in 1 : 2) {
    vector[n] log_scale = log(scale[side]);
    for (e in 1 : (n * n_cells)) {
      int i = owner[e];
      weight[e] = 0.5 * (df[i] * (1 + log_scale[i] - log_variance[e] - scale[side, i] / variance[e])
                         - squares[i] * precision[e]);
    }
    weight = exp(weight);
    for (e in 1 : (n * n_cells)) {
      total[side, owner[e]] += root[e] * weight[e];
    }
  }

  vector[n] ratio = total[2] ./ total[1];
  if (!accept_rng(prior_log_ratio + sum_of_logs(ratio))) {
    return (0, xi);
  }
  vector[n] drawn;
  for (i in 1 : n) {
    real left = uniform_rng(0, 1) * total[2, i];
    int e = i;
    while (e + n <= n * n_cells && left > root[e] * weight[e]) {
      left -= root[e] * weight[e];
      e += n;
    }
    drawn[i] = variance[e] / after[i];
  }
  return (1, drawn);
}
