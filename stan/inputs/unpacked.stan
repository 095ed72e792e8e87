array[cells_before[n_panels + 1]] int direct; // see functions/direct.stan
for (n in 1 : size(direct)) {
  // A pair is a whole number with two digits in this base, each counted from the middle of its range.
  real radix = 2 ^ 26;
  real pair = direct_pairs[(n + 1) %/% 2];
  real high = floor(pair / radix);
  direct[n] = to_int((n % 2 ? high : pair - radix * high) - radix / 2);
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
