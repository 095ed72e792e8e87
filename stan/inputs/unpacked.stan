matrix[n_rows, n_direct] direct = rep_matrix(0, n_rows, n_direct); // zero where the row lacks the view
{
  int done = 0;
  for (b in 1 : n_panels) {
    for (c in panel_start[b] : (panel_start[b + 1] - 1)) {
      for (j in panel_top[b] : panel_bottom[b]) {
        done += 1;
        direct[j, c] = direct_cells[done];
      }
    }
  }
}
