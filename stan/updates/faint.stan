// The likelihood of one factor's scores f, with its loadings, their xi and every psi summed out.
//
// Let r be a feature's residual from the other columns, C = f'f and kappa = C * variance * xi / psi.
// Given kappa, both the loading and psi are conjugate. That leaves f and log(kappa) the density
//
//   (C / kappa)^(df / 2) * (1 + kappa)^(-1 / 2) * rate^-shape
//
//   shape = noise_shape + (samples + df) / 2
//   rate  = base_rate + C * (df * variance / kappa - estimate^2 * kappa / (1 + kappa)) / 2
//
// where base_rate = noise_rate + r'r / 2. Now spot = 1 / (1 + sqrt(kappa / usual)) lies in (0, 1), which is cut
// into equal cells. Holding its place within its cell leaves a finite sum over the cells, which is exact.
// The cells are too coarse for a df above 15.

// Whether, in every view, the scores explain little more than the strongest pattern in pure noise would.
int is_faint(vector estimate, vector error, array[] int view_start, array[] int view_samples, real margin) {
  for (v in 1 : size(view_samples)) {
    int n = view_samples[v];
    int p = view_start[v + 1] - view_start[v];
    real explained = 0;
    for (i in view_start[v] : (view_start[v + 1] - 1)) {
      explained += square(estimate[i]) / (error[i] + square(estimate[i]) / n);
    }
    if (!(explained < p + margin * (n + 2 * sqrt(1.0 * n * p)))) {
      return 0;
    }
  }
  return 1;
}

// For each cell, from the largest kappa down: df * variance / kappa, kappa / (1 + kappa), and the log of
// the density of the spot without its powers of C and rate.
array[,] vector faint_cells(vector kappa, vector usual, vector variance, vector df, int n_cells) {
  int p = rows(kappa);
  array[n_cells, 3] vector[p] cells;
  vector[p] spot;
  for (i in 1 : p) {
    real place = n_cells / (1 + sqrt(kappa[i] / usual[i]));
    spot[i] = (place - floor(place)) / n_cells;
  }
  for (c in 1 : n_cells) {
    vector[p] relative; // kappa / usual
    vector[p] weight;
    for (i in 1 : p) {
      relative[i] = square(1 / spot[i] - 1);
      real own = usual[i] * relative[i];
      weight[i] = 1 / (spot[i] * (1 - spot[i]) * sqrt(1 + own));
      cells[c, 1, i] = df[i] * variance[i] / own;
      cells[c, 2, i] = own / (1 + own);
      spot[i] += 1.0 / n_cells;
    }
    relative = log(relative);
    weight = log(weight);
    for (i in 1 : p) {
      cells[c, 3, i] = weight[i] - 0.5 * df[i] * relative[i];
    }
  }
  return cells;
}

vector faint_rate(array[] vector cell, vector base_rate, vector estimate, vector C) {
  vector[rows(C)] rate;
  for (i in 1 : rows(C)) {
    rate[i] = base_rate[i] + 0.5 * C[i] * (cell[1, i] - cell[2, i] * square(estimate[i]));
  }
  return rate;
}

// The log likelihood without its power of C; its slopes in r'f and in C; and the cells' running totals.
tuple(real, vector, vector, array[] vector) faint_likelihood(array[,] vector cells, vector base_rate,
                                                             vector shape, vector estimate, vector C) {
  int p = rows(C);
  array[size(cells)] vector[p] running;
  vector[p] total = rep_vector(0, p);
  vector[p] by_product = total;
  vector[p] by_C = total;
  vector[p] lowest; // log rate, taken out so that nothing overflows
  for (c in 1 : size(cells)) {
    vector[p] rate = faint_rate(cells[c], base_rate, estimate, C);
    vector[p] share = log(rate);
    if (c == 1) {
      lowest = share;
    }
    for (i in 1 : p) {
      share[i] = cells[c, 3, i] - shape[i] * (share[i] - lowest[i]);
    }
    share = exp(share);
    for (i in 1 : p) {
      real weight = share[i] / rate[i];
      total[i] += share[i];
      by_product[i] += weight * cells[c, 2, i];
      by_C[i] += weight * cells[c, 1, i];
    }
    running[c] = total;
  }
  for (i in 1 : p) {
    real per_total = shape[i] / total[i];
    by_product[i] *= per_total * estimate[i];
    by_C[i] = -0.5 * (per_total * by_C[i] + by_product[i] * estimate[i]);
  }
  return (sum_of_logs(total) - dot_product(shape, lowest), by_product, by_C, running);
}

// Each feature's cell, then its psi, then its loading. Returns the loadings, psi and xi.
array[] vector faint_column_rng(array[,] vector cells, array[] vector running, vector base_rate, vector shape,
                                vector estimate, vector C, vector df) {
  int p = rows(C);
  array[2] vector[p] chosen;
  for (i in 1 : p) {
    real left = uniform_rng(0, 1) * running[size(cells), i];
    int c = 1;
    while (left > running[c, i]) {
      c += 1;
    }
    chosen[1, i] = cells[c, 1, i];
    chosen[2, i] = cells[c, 2, i];
  }
  vector[p] rate = faint_rate(chosen, base_rate, estimate, C);
  array[3] vector[p] drawn;
  for (i in 1 : p) {
    real psi = rate[i] / unit_gamma_rng(shape[i]);
    drawn[1, i] = chosen[2, i] * estimate[i] + sqrt(chosen[2, i] * psi / C[i]) * std_normal_rng();
    drawn[2, i] = psi;
    drawn[3, i] = df[i] * psi / (chosen[1, i] * C[i]);
  }
  return drawn;
}
