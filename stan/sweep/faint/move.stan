// One Metropolis step: that of updates/slide.stan, or a Hamiltonian trajectory.
matrix[n_rows, n_columns] moved = predictors;
matrix[n_features, n_columns] moved_products = products;
vector[n_rows] momentum = slides ? rep_vector(0, n_rows) : normals_rng(n_rows);
// A leap's error adds up over the rows, hence their fourth root. About 3 in 4 trajectories are accepted.
// The shorter strides serve a factor that is stiffer than it seems.
real stride = 1.55 * (1 - 0.7 * square(uniform_rng(0, 1))) / sqrt(stiffness * sqrt(n_rows));
int n_leaps = slides ? 1 : n_faint_leaps;
int closest;
real log_ratio = 0;
real lowest = positive_infinity();
real highest = negative_infinity();
for (leap in 0 : n_leaps) {
#include sweep/faint/density.stan
  if (slides) {
    int now_closest = closest_feature(estimate, C, base_rate, shape);
    if (leap > 0 && now_closest != closest) {
      break;
    }
    closest = now_closest;
  }
  vector[n_rows] pull;
  if (!slides || leap == 0) {
    // Weighted by its slopes, the residuals sum to the likelihood's; a slide needs only one feature's.
    vector[n_features] weights = slides ? one_hot_vector(n_features, closest) : judged.2;
#include sweep/faint/pull.stan
  }
  if (!slides) {
#include sweep/faint/force.stan
  }

  real joint = log_density - 0.5 * dot_self(momentum);
  lowest = fmin(lowest, joint);
  highest = fmax(highest, joint);
  // A trajectory that strays this far is all but lost, and its reverse is given up too.
  if (is_nan(joint) || is_inf(joint) || (!slides && highest - lowest > 12)) {
    break;
  }
  if (leap == 0) {
    log_ratio -= joint;
  }
  if (leap == n_leaps) {
    if (accept_rng(log_ratio + joint)) {
#include sweep/faint/apply.stan
    }
  } else if (slides) {
    vector[n_rows] own = moved[ : , column];
    tuple(vector[n_rows], real) slid = slide_rng(own, pull, row_has_view[feature_view[closest]]);
    moved[ : , column] = slid.1;
    log_ratio += slid.2;
  } else {
    for (j in 1 : n_rows) {
      momentum[j] += 0.5 * stride * pull[j];
      moved[j, column] += stride * momentum[j];
    }
  }
}
