// A faint factor can become a copy of one feature, whose psi then shrinks. Every other move changes their
// correlation only by about 1 / sqrt(samples). This one proposes its size afresh, and keeps its sign and the
// scores' length. The feature must be the closest afterwards too, or the move could not be undone.

// By samples times the squared correlation, since in a view of few samples any correlation is large.
int closest_feature(vector estimate, vector C, vector base_rate, vector shape) {
  int closest = 1;
  real best = 0;
  for (i in 1 : rows(C)) {
    real explained = shape[i] * square(estimate[i]) * C[i] / base_rate[i];
    if (explained > best) {
      best = explained;
      closest = i;
    }
  }
  return closest;
}

// In the d rows that have the feature, a cosine x has the measure (1 - x^2)^((d - 3) / 2).
// Returns the scores and the log of that measure's change.
tuple(vector, real) slide_rng(vector scores, vector residual, array[] int present) {
  real squares = 0;
  for (j in 1 : rows(scores)) {
    squares += present[j] * square(scores[j]);
  }
  real stretch = sqrt(squares / dot_self(residual));
  real cosine = stretch * dot_product(scores, residual) / squares;
  real new_cosine = uniform_rng(0, 1) * (cosine < 0 ? -1 : 1);
  real rest = sqrt((1 - square(new_cosine)) / (1 - square(cosine)));
  vector[rows(scores)] slid = scores;
  for (j in 1 : rows(scores)) {
    if (present[j]) {
      slid[j] = rest * scores[j] + (new_cosine - rest * cosine) * stretch * residual[j];
    }
  }
  return (slid, (sum(present) - 3) * log(rest));
}
