// Random variates that Stan lacks, or draws too slowly for an inner loop.

int accept_rng(real log_ratio) {
  return log(uniform_rng(0, 1)) < log_ratio;
}

// True with probability exp(-penalty). Also for NaN, which must leave a rejection loop to be noticed.
int survives_rng(real penalty) {
  real u = uniform_rng(0, 1);
  return u < 1 - penalty || !(log(u) > -penalty);
}

int index_rng(int n) {
  return 1 + to_int(n * uniform_rng(0, 1)) % n;
}

vector normals_rng(int n) {
  vector[n] x;
  for (i in 1 : n) {
    x[i] = std_normal_rng();
  }
  return x;
}

// Gamma(shape, 1), by Marsaglia and Tsang's squeeze.
real unit_gamma_rng(real shape) {
  real d = shape - 1.0 / 3 + (shape < 1);
  real c = 1 / sqrt(9 * d);
  while (1) {
    real x = std_normal_rng();
    real u = uniform_rng(0, 1);
    real v = (1 + c * x) * square(1 + c * x);
    if (!(v <= 0) && (u < 1 - 0.0331 * square(square(x)) || log(u) < 0.5 * x * x + d * (1 - v + log(v)))) {
      return shape < 1 ? d * v * exp(log(uniform_rng(0, 1)) / shape) : d * v;
    }
  }
  return 0;
}

// N(0, 1) given that it exceeds `bound`. An exponential envelope keeps the far tail safe.
real normal_above_rng(real bound) {
  while (bound < 0) {
    real x = std_normal_rng();
    if (x > bound) {
      return x;
    }
  }
  real rate = 0.5 * (bound + sqrt(square(bound) + 4));
  while (1) {
    real x = bound + exponential_rng(rate);
    if (survives_rng(0.5 * square(x - rate))) {
      return x;
    }
  }
  return 0;
}
