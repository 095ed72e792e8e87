// The Metropolis step of updates/slide.stan.
array[n_rows] int present = row_has_view[feature_view[closest]];
matrix[n_features, 1] weights = rep_matrix(0, n_features, 1);
weights[closest, 1] = 1;
#include sweep/faint/combined.stan
// The closest feature's residual from the other columns.
vector[n_rows] left = combined - applied(predictors, others[closest]');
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
