// The Metropolis step of updates/slide.stan.
array[n_rows] int present = row_has_view[feature_view[closest]];
// The closest feature's residual from the other columns.
int c = layer_column[closest];
vector[n_rows] left = c < 0 ? col(latent, -c) : direct_column(direct, direct_step, c, column_panel[c], n_rows,
                                                              cells_before, panel_start, panel_top, panel_bottom);
left -= applied(predictors, others[closest]');
left = left .* to_vector(present);

matrix[n_rows, n_columns] moved = predictors;
matrix[n_features, n_columns] moved_products = products;
vector[n_rows] own = moved[ : , column];
tuple(vector[n_rows], real) slid = slide_rng(own, left, present);
moved[ : , column] = slid.1;
#include sweep/faint/products.stan
#include sweep/faint/density.stan
int can_return = closest_feature(estimate, C, base_rate, shape) == closest;
real gain = log_density - current_density;
if (can_return && !is_inf(gain) && accept_rng(gain + slid.2)) {
#include sweep/faint/apply.stan
}
