// A factor that lives in one view does other work in the samples that lack the view, and the moves on
// all samples cannot adjust one part without the other. So some moves change only one view's
// coefficients, and the scores of some or all of the rows that have it follow so as to keep their fit.
//
// The prior and the other views give those scores a quadratic energy. With grams[m] the cross-products
// of pattern m's [X F], and `reach` the sum over patterns of [X F]' shift, it is
//
//   sum_m tr(precisions[m] * F_m'F_m) / 2 - tr(the rows of reach that belong to F)

// The energy's slope as column a of [X F] is added to factor k.
real score_slope(int a, int k, array[] matrix grams, array[] matrix precisions, matrix reach) {
  int n_effects = rows(reach) - cols(reach);
  real slope = -reach[a, k];
  for (m in 1 : size(grams)) {
    for (l in 1 : cols(reach)) {
      slope += grams[m, n_effects + l, a] * precisions[m, l, k];
    }
  }
  return slope;
}

// How that slope changes as column b is added to factor l.
real score_curvature(int a, int b, int k, int l, array[] matrix grams, array[] matrix precisions) {
  real curvature = 0;
  for (m in 1 : size(grams)) {
    curvature += grams[m, a, b] * precisions[m, k, l];
  }
  return curvature;
}

// x with the rows `changed` replaced by move' * x.
matrix with_rows(matrix x, array[] int changed, matrix move) {
  matrix[rows(x), cols(x)] result = x;
  for (c in 1 : size(changed)) {
    for (b in 1 : cols(x)) {
      real total = 0;
      for (a in 1 : rows(x)) {
        total += move[a, c] * x[a, b];
      }
      result[changed[c], b] = total;
    }
  }
  return result;
}

// The view's [beta Lambda]' Psi^-1 Lambda once [X F] has been multiplied by the transpose of `change`;
// and what multiplies its loadings.
tuple(matrix, matrix) moved_information(matrix change, matrix information) {
  int first = rows(information) - cols(information) + 1;
  matrix[rows(change), rows(change)] undo = inverse(change);
  matrix[cols(information), cols(information)] undo_factors = undo[first : , first : ];
  return (times(cross(undo, information), undo_factors), undo_factors);
}

// The view's other rows keep their scores, so they judge the coefficients. If E[a, k] times factor k's
// loadings are added to each column a, their energy changes by
//
//   sum(slope .* E) + tr(E' * gram * E * precision) / 2
//
// Returns that slope and precision after the moves so far. `reach` and `information` are from before them.
tuple(matrix, matrix) held_terms(matrix change, matrix gram, matrix reach, matrix information) {
  matrix[rows(reach), cols(reach)] moved;
  matrix[cols(reach), cols(reach)] undo_factors;
  (moved, undo_factors) = moved_information(change, information);
  matrix[rows(reach), cols(reach)] slope = times(gram, moved) - times(reach, undo_factors);
  matrix[cols(reach), cols(reach)] precision = moved[(rows(reach) - cols(reach) + 1) : ];
  return (slope, precision);
}
