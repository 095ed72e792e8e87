// The latent Gaussian layer. Each cell z ~ N(mean, noise) is drawn exactly, given its outcome.

// z given count ~ Poisson(exp(z)), by rejection. The envelope touches the density near its mode: a
// normal where the prior is the sharper factor, and a log-gamma where the count is.
real log_rate_rng(real count, real mean, real noise) {
  // The mode's exp(z) * noise solves w + log(w) = x. Any approximation keeps the draw exact.
  real shifted = mean + noise * count;
  real rough = shifted < 30 ? log(1 + noise * exp(shifted)) : shifted + log(noise);
  real w = rough < 0.3 ? rough / (1 + 0.5 * rough) : rough * (1 - log(1 + rough) / (2 + rough));
  real rate = (w + 1e-300) / noise;
  real mode = log(rate);
  while (w < 1) {
    real z = shifted - w + sqrt(noise) * std_normal_rng();
    if (survives_rng(exp(z) - rate * (1 + z - mode))) {
      return z;
    }
  }
  real shape = count - (mode - mean) / noise;
  while (1) {
    real z = log(unit_gamma_rng(shape));
    if (survives_rng(0.5 * square(z - mode) / noise)) {
      return z;
    }
  }
  return 0;
}

// One feature's cells, less their center and size factor; zero in rows that lack the view.
vector latent_cells_rng(vector outcome, vector mean, real noise, int likelihood, real center,
                        vector log_size, array[] int present) {
  vector[rows(mean)] z;
  real sd = sqrt(noise);
  for (j in 1 : rows(mean)) {
    if (!present[j]) {
      z[j] = 0;
    } else if (is_nan(outcome[j])) {
      z[j] = mean[j] + sd * std_normal_rng();
    } else if (likelihood == 1) {
      z[j] = outcome[j];
    } else if (likelihood == 2) {
      real side = 2 * outcome[j] - 1;
      z[j] = mean[j] + side * normal_above_rng(-side * (center + mean[j]));
    } else {
      real known = center + log_size[j];
      z[j] = log_rate_rng(outcome[j], known + mean[j], noise) - known;
    }
  }
  return z;
}
