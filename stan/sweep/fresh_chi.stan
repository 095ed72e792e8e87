// Given df, the chi are independent of the rest of the state, so a block can draw its own.
for (k in 1 : size(chi)) {
  chi[k] = chi_squares_rng(df[k], view_start);
}
