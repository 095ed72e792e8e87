// Moves of each faint factor's scores, under updates/faint.stan. Such a factor drifts among patterns in the
// noise, and its loadings, xi and psi would each hold it back. A move that ends with it not faint is refused.
array[n_views] matrix[n_columns, n_columns] grams = view_grams(predictors, pattern_start, pattern_has_view);
for (k in 1 : n_factors) {
  int column = n_effects + k;
  tuple(vector[n_features], vector[n_features]) evidence
    = column_evidence(column, coefficients, products, grams, noise, view_start);
  if (is_faint(evidence.1, evidence.2, view_start, view_samples, faint_margin)) {
#include sweep/faint/held.stan
    // The trajectory sets these two, even with no leaps, and apply.stan keeps them current.
    real current_density;
    int closest;
    {
#include sweep/faint/trajectory.stan
    }
    {
#include sweep/faint/slide.stan
    }
  }
}
