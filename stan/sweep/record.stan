// One kept draw, in the order that omicsprior/_engine/output.py reads.
matrix[n_rows, n_factors] scores = predictors[ : , first_factor : n_columns];
matrix[n_views, n_factors] log_tau;
matrix[n_views, n_factors] tail_df;
matrix[n_views, n_factors] odds;
matrix[n_pathways, n_factors] bounded_log_odds;
for (k in 1 : n_factors) {
  for (v in 1 : n_views) {
    log_tau[v, k] = log(tau[k, v]);
    tail_df[v, k] = df[k, v];
    odds[v, k] = standout_odds[k, v];
  }
  for (g in 1 : n_pathways) {
    bounded_log_odds[g, k] = log_odds[k, g] > 700 ? 700 : (log_odds[k, g] < -700 ? -700 : log_odds[k, g]);
  }
}
// The moves since u was drawn have integrated it out.
matrix[n_donors, n_factors] score_sums = donor_sums(scores, donor, donor_weight, n_donors);
for (k in 1 : (n_donors > 0) * n_factors) {
  vector[n_donors] own = score_sums[ : , k];
  donor_effects[ : , k] = donor_effects_rng(donor_share[k], own, donor_size);
}
// The scores' mean and standard deviation over all samples, which compressed rows stand for.
matrix[2, n_factors] moments;
for (k in 1 : n_factors) {
  moments[1, k] = dot_product(design[ : , 1], scores[ : , k]) / n_samples;
  moments[2, k] = sqrt(dot_self(scores[ : , k]) / n_samples - square(moments[1, k]));
}
vector[n_features] log_noise = log(noise);
vector[1] tuned = [step_size]';
if (with_scores) {
  print_columns(scores);
} else {
  print("@");
}
print_columns(moments);
print_columns(coefficients);
print_column(log_noise);
print_columns(log_tau);
print_columns(tail_df);
print_columns(odds);
print_columns(bounded_log_odds);
print_column(donor_share);
print_columns(donor_effects);
print_column(tuned);
print_active(active);

for (e in picked) {
  if (e > 0) {
    times_picked[e] += 1;
  }
}
