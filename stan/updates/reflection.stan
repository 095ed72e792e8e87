// A latent cell on the likely side of its threshold is hardly truncated. Drawn anew, such cells let a
// rare feature's coefficients only diffuse. Mirrored about their mean, they carry them on in the same
// direction, as overrelaxation does, and need no random number.
//
// Measured towards the observed side, the residual e is N(0, 1) given e > -margin. One beyond +margin
// has no mirror image, so cells enter and leave that tail by trading with `spare`: standard normals that
// remain so after a trade, and so can serve one feature after another. The map (e, spare) -> (e', spare') is its
// own inverse and keeps their joint density.

// Returns one binary feature's cells, with NaN for those that must be drawn anew, and the spares.
tuple(vector, vector) reflected(vector cells, vector outcome, vector mean, real center, array[] int present,
                                vector spare) {
  vector[rows(cells)] mirrored;
  vector[rows(cells)] left;
  real nan = not_a_number();
  real intercept = center; // as an argument, the compiler would read it anew for each cell
  for (j in 1 : rows(cells)) {
    real side = present[j] * (2 * outcome[j] - 1);
    real margin = side * (intercept + mean[j]);
    real e = side * (cells[j] - mean[j]);
    real offered = spare[j];
    // Written without && or fmin, so that the compiler can take several cells at once.
    real beyond = (e > offered ? e : offered) - margin;
    real allowed = offered + margin;
    real slack = beyond < allowed ? beyond : allowed;
    slack = slack < margin ? slack : margin;
    real kept = e < margin ? -e : e;
    mirrored[j] = mean[j] + side * (slack > 0 ? offered : kept) + (margin > 0 ? 0 : nan);
    left[j] = slack > 0 ? e : offered;
  }
  return (mirrored, left);
}
