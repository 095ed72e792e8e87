// A Hamiltonian trajectory. Far below the strength of the noise's own patterns, the ordinary draws mix
// well, so it gets fewer leaps or none.
int n_leaps = to_int(n_faint_leaps * fmin(1, strength / full_strength));
matrix[n_rows, n_columns] moved = predictors;
matrix[n_features, n_columns] moved_products = products;
vector[n_rows] momentum = normals_rng(n_rows);
// A leap's error adds up over the rows, hence their fourth root. About 3 in 4 trajectories are accepted.
// The shorter strides serve a factor that is stiffer than it seems.
real stride = 1.55 * (1 - 0.7 * square(uniform_rng(0, 1))) / sqrt(stiffness * sqrt(n_rows));
real start;
real lowest = positive_infinity();
real highest = negative_infinity();
for (leap in 0 : n_leaps) {
#include sweep/faint/density.stan
  if (leap == 0) {
    current_density = log_density;
    closest = closest_feature(estimate, C, base_rate, shape);
  }
  if (n_leaps == 0) {
    break;
  }
#include sweep/faint/force.stan
  for (j in 1 : n_rows) {
    momentum[j] += (leap > 0) * 0.5 * stride * force[j];
  }

  real joint = log_density - 0.5 * dot_self(momentum);
  lowest = fmin(lowest, joint);
  highest = fmax(highest, joint);
  // A trajectory that strays this far is all but lost, and its reverse is given up too.
  if (is_nan(joint) || is_inf(joint) || highest - lowest > 12) {
    break;
  }
  if (leap == 0) {
    start = joint;
  }
  if (leap < n_leaps) {
    for (j in 1 : n_rows) {
      momentum[j] += 0.5 * stride * force[j];
      moved[j, column] += stride * momentum[j];
    }
#include sweep/faint/products.stan
  } else if (accept_rng(joint - start)) {
#include sweep/faint/apply.stan
  }
}
