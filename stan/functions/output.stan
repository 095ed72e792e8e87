// Draws leave through print(), a column a line: its largest size, then six-digit integers. Formatting
// and parsing them as CSV reals would take longer than drawing them.
void print_scaled(data vector x, data real largest) {
  print("@", largest, to_int(to_array_1d(550000.5 + x * (440000 / largest))));
}

void print_column(data vector x) {
  print_scaled(x, fmax(1e-300, fmax(max(x), -min(x))));
}

void print_columns(data matrix x) {
  for (k in 1 : cols(x)) {
    print_column(x[ : , k]);
  }
}
