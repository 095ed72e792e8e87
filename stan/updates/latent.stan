// The latent Gaussian layer. Each cell z ~ N(mean, noise) is drawn exactly, given its outcome.
//
// For count ~ Poisson(exp(z)) the draw is by rejection, under an envelope that touches the density at
// a point near its mode. Any such point keeps the draw exact. With shifted = mean + noise * count, the
// mode's w = noise * exp(z) solves w * exp(w) = noise * exp(shifted).

// Where the prior is the sharper factor, the envelope is normal. `rate` is exp(touch).
real small_count_rng(real shifted, real noise, real sd, real touch, real rate) {
  while (1) {
    real z = shifted - noise * rate + sd * std_normal_rng();
    real d = z - touch;
    real u = uniform_rng(0, 1);
    // exp(d) - 1 - d is under 0.72 d^2 for d < 1, which usually saves the exponentials.
    if ((d < 1 && u < 1 - 0.72 * rate * d * d) || !(log(u) > -rate * (exp(d) - 1 - d))) {
      return z;
    }
  }
  return 0;
}

// Where the count is the sharper factor, the envelope is log-gamma.
real large_count_rng(real shifted, real noise) {
  real rough = shifted < 30 ? log(1 + noise * exp(shifted)) : shifted + log(noise);
  real touch = log(rough * (1 - log(1 + rough) / (2 + rough)) / noise);
  while (1) {
    real z = log(unit_gamma_rng((shifted - touch) / noise));
    if (survives_rng(0.5 * square(z - touch) / noise)) {
      return z;
    }
  }
  return 0;
}

vector log_rates_rng(vector counts, vector mean, real noise, array[] int present) {
  real sd = sqrt(noise);
  vector[rows(mean)] shifted = mean + noise * counts;
  vector[rows(mean)] sharpness = noise * exp(shifted);
  vector[rows(mean)] touch = shifted - sharpness ./ (1 + 0.7 * sharpness);
  vector[rows(mean)] rate = exp(touch);
  vector[rows(mean)] z = mean;
  for (j in 1 : rows(mean)) {
    if (present[j] && !is_nan(counts[j])) {
      z[j] = sharpness[j] < 3 ? small_count_rng(shifted[j], noise, sd, touch[j], rate[j])
                              : large_count_rng(shifted[j], noise);
    }
  }
  return z;
}

// One feature's cells, less their center and size factor; zero in rows that lack the view. A Gaussian or
// binary cell stays as it is in `known`, unless it is NaN there.
vector latent_cells_rng(vector known, vector outcome, vector mean, real noise, int likelihood, real center,
                        vector log_size, array[] int present) {
  vector[rows(mean)] z = known;
  if (likelihood == 3) {
    vector[rows(mean)] log_mean = mean + log_size + center;
    z = log_rates_rng(outcome, log_mean, noise, present);
    z -= log_size + center;
  }
  real sd = sqrt(noise);
  for (j in 1 : rows(mean)) {
    if (!present[j]) {
      z[j] = 0;
    } else if (is_nan(outcome[j])) {
      z[j] = mean[j] + sd * std_normal_rng();
    } else if (is_nan(z[j])) {
      real side = 2 * outcome[j] - 1;
      z[j] = mean[j] + side * normal_above_rng(-side * (center + mean[j]));
    }
  }
  return z;
}
