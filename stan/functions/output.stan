// Draws leave through print(), a matrix a line: each column's largest size, then six-digit integers.
// Formatting and parsing them as CSV reals would take longer than drawing them.

array[] real largest_sizes(matrix x) {
  array[cols(x)] real largest;
  for (k in 1 : cols(x)) {
    vector[rows(x)] column = x[ : , k];
    largest[k] = fmax(1e-300, fmax(max(column), -min(column)));
  }
  return largest;
}

void print_scaled(data matrix x, data array[] real largest) {
  array[size(x)] int steps;
  for (k in 1 : cols(x)) {
    for (i in 1 : rows(x)) {
      steps[(k - 1) * rows(x) + i] = to_int(550000.5 + x[i, k] * (440000 / largest[k]));
    }
  }
  print("@", largest, steps);
}

void print_columns(data matrix x) {
  print_scaled(x, largest_sizes(x));
}

void print_column(data vector x) {
  print_columns(to_matrix(x));
}

// Few indicators are on, so only their positions are printed, from 0 and factor by factor.
void print_active(array[,] int active) {
  array[num_elements(active)] int flat = to_array_1d(active);
  array[sum(flat)] int places;
  int found = 0;
  for (place in 1 : size(flat)) {
    if (flat[place]) {
      found += 1;
      places[found] = place - 1;
    }
  }
  print("@", places);
}
