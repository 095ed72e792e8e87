int<lower=0> n_cells;
vector[n_cells] direct_cells;                  // each panel's part of each of its columns in turn
matrix[n_rows, n_features - n_direct] outcome; // NaN where missing
