// The log density of the moved scores, and their prior's slope, with the donor effects integrated out.
matrix[n_rows, 1] scores = moved[ : , column : column];
array[n_views] matrix[n_columns, n_columns] moved_grams = view_grams(moved, pattern_start, pattern_has_view);
vector[n_features] estimate = column_evidence(column, others, moved_products, moved_grams, noise, view_start).1;

vector[n_views] view_C;
real log_density = 0;
for (v in 1 : n_views) {
  view_C[v] = moved_grams[v, column, column];
  log_density += 0.5 * df[k, v] * (view_start[v + 1] - view_start[v]) * log(view_C[v]);
}
vector[n_features] C = by_feature(view_C, view_start);
tuple(real, vector[n_features], vector[n_features], array[n_cells] vector[n_features]) judged
  = faint_likelihood(cells, base_rate, shape, estimate, C);
log_density += judged.1;

matrix[n_donors, 1] effects = donor_means(donor_sums(scores, donor, donor_weight, n_donors), donor_size,
                                          donor_share[k]);
vector[n_rows] prior_slope;
for (j in 1 : n_rows) {
  real mean = n_donors > 0 ? donor_weight[j] * effects[donor[j], 1] : 0;
  prior_slope[j] = (mean - scores[j, 1]) / (1 - donor_share[k]);
  log_density += 0.5 * prior_slope[j] * scores[j, 1];
}
// K rows H that stand for n_hidden have a further |det H|^(n_hidden - K).
for (m in 1 : n_patterns) {
  if (n_hidden[m] > 0) {
    int before = pattern_start[m + 1] - 1 - n_factors;
    matrix[n_factors, n_factors] hidden = moved[(before + 1) : (before + n_factors), first_factor : n_columns];
    matrix[n_factors, n_factors] undo = inverse(hidden);
    log_density += (n_hidden[m] - n_factors) * log_determinant(hidden);
    for (l in 1 : n_factors) {
      prior_slope[before + l] += (n_hidden[m] - n_factors) * undo[k, l];
    }
  }
}
