// What never changes about the directly read features.
direct_by_design = cross(direct, design);
squares[direct_feature] = column_squares(direct);
