// What judges the moves of mixing.stan: minus the log densities of the loadings (xi integrated out), of
// the scores and of the data. A slope is along T <- T exp(P), for each element of P.

// Minus the log prior of one factor's loadings in one view, up to a constant.
real loadings_energy(vector loadings, vector precision, real df) {
  vector[rows(loadings)] ratio = 1 + (df > 0 ? 1 / df : 1) * (loadings .* loadings .* precision);
  return 0.5 * (df > 0 ? (df + 1) * sum_of_logs(ratio) : sum(ratio));
}

// The loadings come in tiles that fit the cache, each from one view and padded with zeros. `spread` is
// their squared prior scale over tau^2, times df under t tails.
// `T[v]` is T_v with column k divided by tau_vk.
real tiles_energy(array[] matrix tiles, array[] matrix spread, array[] int view, array[] vector df,
                  array[] matrix T) {
  int K = size(df);
  real total = 0;
  matrix[rows(tiles[1]), K] moved;
  vector[rows(tiles[1])] own;
  vector[rows(tiles[1])] precision;
  for (t in 1 : size(tiles)) {
    int v = view[t];
    moved = tiles[t] * T[v];
    for (k in 1 : K) {
      own = moved[ : , k];
      precision = (df[k, v] > 0 ? df[k, v] : 1) ./ spread[t, : , k];
      total += loadings_energy(own, precision, df[k, v]);
    }
  }
  return total;
}

// That energy's slope in each `T[v]`.
array[] matrix tiles_slopes(array[] matrix tiles, array[] matrix spread, array[] int view, array[] vector df,
                            array[] matrix T) {
  int K = size(df);
  array[size(T)] matrix[K, K] slopes = rep_array(rep_matrix(0, K, K), size(T));
  matrix[K, K] part;
  matrix[rows(tiles[1]), K] moved;
  matrix[rows(tiles[1]), K] pull;
  for (t in 1 : size(tiles)) {
    int v = view[t];
    moved = tiles[t] * T[v];
    if (df[1, v] > 0) {
      pull = moved ./ (spread[t] + moved .* moved);
    } else {
      pull = moved ./ spread[t];
    }
    part = moved' * pull;
    for (k in 1 : K) {
      for (l in 1 : K) {
        slopes[v, l, k] += (df[k, v] + 1) * part[l, k];
      }
    }
  }
  return slopes;
}

// `undo` is T's inverse, and `grams[k]` is F' Sigma_k^-1 F. The energy is minus half the slope's trace.
matrix scores_slope(matrix undo, array[] matrix grams) {
  int K = cols(undo);
  matrix[K, K] slope = rep_matrix(0, K, K);
  for (l in 1 : K) {
    for (a in 1 : K) {
      real along = 0;
      for (b in 1 : K) {
        along += undo[l, b] * grams[l, b, a];
      }
      for (k in 1 : K) {
        slope[l, k] -= along * undo[k, a];
      }
    }
  }
  return slope;
}

// A view's fitted values become F (I + D)' Lambda', with D = T_v T^-1 - I. Its data's energy grows by
//
//   sum(D .* misfit) + tr(D' information D gram) / 2
//
// where gram = F'F, information = Lambda' Psi^-1 Lambda and misfit = -Lambda' Psi^-1 residuals' F, all from
// before the move. Returns that, and its slope in T_v, which is minus its slope in T.
tuple(real, matrix) data_terms(matrix view_T, matrix undo, matrix gram, matrix information, matrix misfit) {
  int K = cols(undo);
  matrix[K, K] D = times(view_T, undo);
  for (k in 1 : K) {
    D[k, k] -= 1;
  }
  matrix[K, K] by_D = times(times(information, D), gram);
  real energy = 0;
  for (k in 1 : K) {
    for (l in 1 : K) {
      energy += D[l, k] * (misfit[l, k] + 0.5 * by_D[l, k]);
      by_D[l, k] += misfit[l, k];
    }
  }
  matrix[K, K] undone = undo';
  return (energy, times(cross(view_T, by_D), undone));
}
