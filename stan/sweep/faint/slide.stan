// The Metropolis step of updates/slide.stan.
array[n_rows] int present = row_has_view[feature_view[closest]];
vector[n_rows] left = -applied(predictors, others[closest]'); // its residual from the other columns
for (c in 1 : n_direct) {
  if (direct_feature[c] == closest) {
    left += direct[ : , c];
  }
}
for (c in 1 : n_latent) {
  if (latent_feature[c] == closest) {
    left += latent[ : , c];
  }
}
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
