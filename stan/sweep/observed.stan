// What never changes about the directly read features.
direct_by_row = transposed_panels(direct, cells_before, panel_start, panel_top, panel_bottom);
direct_by_design = direct_cross(direct_by_row, direct_step, design, cells_before, panel_start, panel_top,
                                panel_bottom);
for (c in 1 : n_direct) {
  squares[direct_feature[c]] = dot_self(direct_column(direct, direct_step, c, column_panel[c], n_rows, cells_before,
                                                      panel_start, panel_top, panel_bottom));
}
