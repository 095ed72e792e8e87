// The columns `changed` of [X F] become [X F] * move.
for (m in 1 : n_patterns) {
  if (follows[m]) {
    matrix[n_columns, n_columns] half = with_rows(grams[m], changed, move)';
    grams[m] = with_rows(half, changed, move);
  }
}
reach = with_rows(reach, changed, move);
change = with_rows(change, changed, move);
if (n_following < view_samples[v]) {
  (held_slope, held_precision) = held_terms(change, held_gram, held_reach, information[v]);
}
