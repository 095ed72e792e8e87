// The columns `changed` of [X F] become [X F] * move.
for (m in 1 : n_patterns) {
  if (pattern_has_view[m, v]) {
    matrix[n_columns, n_columns] half = with_rows(grams[m], changed, move)';
    grams[m] = with_rows(half, changed, move);
  }
}
reach = with_rows(reach, changed, move);
change = with_rows(change, changed, move);
