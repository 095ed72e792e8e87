matrix[n_rows, n_direct] direct;               // zero where the row lacks the view
matrix[n_rows, n_features - n_direct] outcome; // NaN where missing
