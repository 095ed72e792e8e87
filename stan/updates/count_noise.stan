// Metropolis on log(c): one count feature's residuals z - mean are multiplied by c, and its psi by c^2.
// Small counts leave psi free to do that, where the residuals alone would hold it in place.
// `log_rate` is z; a cell that was not observed has no count and a rate of zero.
real count_noise_rng(vector counts, vector residual, vector log_rate, real noise, real shape, real rate) {
  real along = dot_product(counts, residual);
  real stride = 1 / sqrt(0.05 * sum(counts) + 2);
  vector[rows(counts)] moved;
  real log_c = 0;
  real current;
  for (attempt in 0 : 2) {
    real proposal = log_c + (attempt > 0) * stride * uniform_rng(0.3, 1.5) * std_normal_rng();
    moved = log_rate + expm1(proposal) * residual;
    moved = exp(moved);
    real proposed = along * exp(proposal) - sum(moved) - 2 * shape * proposal - rate / noise * exp(-2 * proposal);
    if (attempt == 0 || accept_rng(proposed - current)) {
      log_c = proposal;
      current = proposed;
    }
  }
  return exp(log_c);
}
