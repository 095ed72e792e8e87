matrix[n_rows, n_direct] direct = rep_matrix(0, n_rows, n_direct); // zero where the row lacks the view
{
  // A pair is a whole number with two digits in this base, each counted from the middle of its range.
  real radix = 2 ^ 26;
  int done = 0;
  for (b in 1 : n_panels) {
    for (c in panel_start[b] : (panel_start[b + 1] - 1)) {
      for (j in panel_top[b] : panel_bottom[b]) {
        real pair = direct_pairs[done %/% 2 + 1];
        real high = floor(pair / radix);
        direct[j, c] = direct_step[c] * ((done % 2 ? pair - radix * high : high) - radix / 2);
        done += 1;
      }
    }
  }
}

matrix[n_rows, n_latent] outcome = rep_matrix(0, n_rows, n_latent);
{
  int j = 0;
  int c = 1;
  for (n in 1 : n_outcomes) {
    j += n_gaps > 0 ? to_int(outcome_gap[n]) : 1;
    c += (j - 1) %/% n_rows;
    j = (j - 1) % n_rows + 1;
    outcome[j, c] = outcome_value[n];
  }
}
