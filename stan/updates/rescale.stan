// f_k / c with lambda_k * c, and tau * c if it is learned. In both cases log(c) has the density
//
//   c^power * exp(-score_squares / (2 c^2) - score_cross / c - grown_squares * c^2 / 2 - grown_cross * c)
//
// learned tau: power = views - samples,         grown_squares = sum (tau / its prior's scale)^2
// fixed tau:   power = free loadings - samples, grown_squares = sum lambda^2 / variance
//
// A move of one view counts only the samples that follow it. The other views' likelihood then adds to the
// score terms, and that of the view's other rows to the grown terms. Otherwise the cross terms are zero.
real rescale_rng(real power, real score_squares, real score_cross, real grown_squares, real grown_cross,
                 real information) {
  real log_c = 0;
  real current = -0.5 * (score_squares + grown_squares) - score_cross - grown_cross;
  for (attempt in 1 : 4) {
    real proposal = log_c + 1.7 / sqrt(information) * std_normal_rng();
    real proposed = power * proposal - score_cross * exp(-proposal) - grown_cross * exp(proposal)
                    - 0.5 * (score_squares * exp(-2 * proposal) + grown_squares * exp(2 * proposal));
    if (accept_rng(proposed - current)) {
      log_c = proposal;
      current = proposed;
    }
  }
  return exp(log_c);
}
