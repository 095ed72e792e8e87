// What was summed out, given the moved scores.
array[3] vector[n_features] drawn = faint_column_rng(cells, judged.4, base_rate, shape, estimate, C, feature_df);
vector[n_features] error = drawn[2] ./ C;
if (is_faint(estimate, error, view_start, view_samples, faint_margin)) {
  predictors = moved;
  products = moved_products;
  grams = moved_grams;
  coefficients[ : , column] = drawn[1];
  noise = drawn[2];
  chi[k] = tail_partner(drawn[3], drawn[1], variance, feature_df);
  current_density = log_density;
  closest = closest_feature(estimate, C, base_rate, shape);
}
