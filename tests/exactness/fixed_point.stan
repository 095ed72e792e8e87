// The direct features as the sweep reads them. Every panel here spans all the rows.
for (c in 1 : n_direct) {
  real most = 2 ^ 30;
  direct_step[c] = fmax(1e-30, max(abs(direct_values[ : , c]))) / most;
  for (j in 1 : n_rows) {
    // A mutant's NaN must reach the statistics, and not stop the run here.
    direct[(c - 1) * n_rows + j] = to_int(fmax(-most, fmin(most, round(direct_values[j, c] / direct_step[c]))));
  }
}
