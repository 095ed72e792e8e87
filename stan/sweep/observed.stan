// What never changes about the directly read features.
direct_by_row = transposed_panels(direct, cells_before, panel_start);
direct_by_design = direct_cross(direct_by_row, direct_step, design, cells_before, panel_start, panel_top,
                                panel_bottom);
squares[direct_feature] = direct_squares(direct, direct_step, panel_start, panel_top, panel_bottom);
