// The two products with the directly read features, where most of a sweep's arithmetic is.
//
// A cell is a whole number of its column's `step`. That halves the traffic with memory, and these loops
// need none of the repacking that takes most of Eigen's time in a product with so few columns.
// Only the panels' cells are held: `before[b]` of them precede panel b. Each product has its own copy, in
// the order that it reads, because compilers vectorise a running total of columns but not a dot product.

// A block of cells, held column by column, times the weights. Four of its columns (a to d) meet three of
// the weights' at once, which fills the registers. The four lie far apart, so that each is read as a stream.
// Only scalars will do here: Stan allocates memory whenever it assigns a tuple or a vector.
matrix block_times(array[] int cells, int before, int height, matrix weights) {
  int depth = rows(weights);
  int K = cols(weights);
  int quarter = (depth + 3) %/% 4;
  matrix[4 * quarter, K] w = rep_matrix(0, 4 * quarter, K);
  w[1 : depth] = weights;
  matrix[height, K] result = rep_matrix(0, height, K);
  for (a in 1 : quarter) {
    int b = a + quarter;
    int c = b + quarter;
    int d = c + quarter;
    // A column past the last has no weight, so any will do.
    int at_a = before + height * (a - 1);
    int at_b = before + height * (min(b, depth) - 1);
    int at_c = before + height * (min(c, depth) - 1);
    int at_d = before + height * (min(d, depth) - 1);
    for (trio in 1 : (K %/% 3)) {
      int k = 3 * trio - 2;
      real a0 = w[a, k], a1 = w[a, k + 1], a2 = w[a, k + 2];
      real b0 = w[b, k], b1 = w[b, k + 1], b2 = w[b, k + 2];
      real c0 = w[c, k], c1 = w[c, k + 1], c2 = w[c, k + 2];
      real d0 = w[d, k], d1 = w[d, k + 1], d2 = w[d, k + 2];
      for (j in 1 : height) {
        real xa = cells[at_a + j], xb = cells[at_b + j], xc = cells[at_c + j], xd = cells[at_d + j];
        result[j, k] = result[j, k] + xa * a0 + xb * b0 + xc * c0 + xd * d0;
        result[j, k + 1] = result[j, k + 1] + xa * a1 + xb * b1 + xc * c1 + xd * d1;
        result[j, k + 2] = result[j, k + 2] + xa * a2 + xb * b2 + xc * c2 + xd * d2;
      }
    }
    for (k in (K - K % 3 + 1) : K) {
      real a0 = w[a, k], b0 = w[b, k], c0 = w[c, k], d0 = w[d, k];
      for (j in 1 : height) {
        real xa = cells[at_a + j], xb = cells[at_b + j], xc = cells[at_c + j], xd = cells[at_d + j];
        result[j, k] = result[j, k] + xa * a0 + xb * b0 + xc * c0 + xd * d0;
      }
    }
  }
  return result;
}

// data * weights, over some of the panels
matrix direct_times(array[] int cells, vector step, matrix weights, int n_rows, array[] int before,
                    array[] int start, array[] int top, array[] int bottom, int first_panel, int last_panel) {
  int K = cols(weights);
  matrix[n_rows, K] result = rep_matrix(0, n_rows, K);
  for (b in first_panel : last_panel) {
    matrix[start[b + 1] - start[b], K] part;
    for (k in 1 : K) {
      for (c in 1 : rows(part)) {
        part[c, k] = step[start[b] + c - 1] * weights[start[b] + c - 1, k];
      }
    }
    matrix[bottom[b] - top[b] + 1, K] product = block_times(cells, before[b], bottom[b] - top[b] + 1, part);
    product += result[top[b] : bottom[b]];
    result[top[b] : bottom[b]] = product;
  }
  return result;
}

// data' * predictors, from the cells that `transposed_panels` returns
matrix direct_cross(array[] int cells, vector step, matrix predictors, array[] int before,
                    array[] int start, array[] int top, array[] int bottom) {
  int K = cols(predictors);
  matrix[rows(step), K] result;
  for (b in 1 : size(top)) {
    int width = start[b + 1] - start[b];
    matrix[bottom[b] - top[b] + 1, K] part = predictors[top[b] : bottom[b]];
    matrix[width, K] product = block_times(cells, before[b], width, part);
    for (k in 1 : K) {
      for (c in 1 : width) {
        result[start[b] + c - 1, k] = step[start[b] + c - 1] * product[c, k];
      }
    }
  }
  return result;
}

array[] int transposed_panels(array[] int cells, array[] int before, array[] int start,
                              array[] int top, array[] int bottom) {
  array[size(cells)] int transposed;
  for (b in 1 : size(top)) {
    int width = start[b + 1] - start[b];
    int height = bottom[b] - top[b] + 1;
    for (j in 1 : height) {
      for (c in 1 : width) {
        transposed[before[b] + (j - 1) * width + c] = cells[before[b] + (c - 1) * height + j];
      }
    }
  }
  return transposed;
}

// Column c of the data, which lies in panel b.
vector direct_column(array[] int cells, vector step, int c, int b, int n_rows, array[] int before,
                     array[] int start, array[] int top, array[] int bottom) {
  int height = bottom[b] - top[b] + 1;
  int at = before[b] + height * (c - start[b]);
  vector[n_rows] values = rep_vector(0, n_rows);
  for (j in 1 : height) {
    values[top[b] + j - 1] = step[c] * cells[at + j];
  }
  return values;
}
