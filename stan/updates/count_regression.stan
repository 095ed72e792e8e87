// A small count says far less about its log rate z than z's prior does, so z holds the scores and the
// loadings in place. These steps let z follow: when its mean moves by t, z moves by w t, with
// w = 1 / (1 + psi * count). That is nearly as if z were integrated out. With e = z - mean,
//
//   log density = sum over cells of  w count ((1 + e) t - (1 - w) t^2 / 2) - exp(z + w t)
//
// Each column of the matrices is a regression of its own, t = x d: over the samples for one feature's
// coefficients, or over the features for one sample's scores.

// The products of every pair of columns.
matrix pair_products(matrix x) {
  matrix[rows(x), (cols(x) * (cols(x) + 1)) %/% 2] pairs;
  int done = 0;
  for (a in 1 : cols(x)) {
    for (b in 1 : a) {
      done += 1;
      for (j in 1 : rows(x)) {
        pairs[j, done] = x[j, a] * x[j, b];
      }
    }
  }
  return pairs;
}

// Metropolis, with a Langevin proposal that is exact for a normal target. Its metric takes the counts
// for the rates, so that it is the same before and after. The normal prior on each column's d has this
// precision, and this slope at zero. `weighted` is w count. Returns d, which is zero if rejected.
matrix count_steps_rng(matrix x, matrix pairs, matrix weighted, matrix w, matrix residual, matrix log_rate,
                       array[] matrix prior_precision, matrix prior_slope) {
  int n = rows(x);
  int width = cols(x);
  int C = cols(w);
  matrix[n, C] rate = exp(log_rate);
  matrix[n, C] pull = weighted + weighted .* residual;
  matrix[n, C] cells = pull - w .* rate;
  matrix[width, C] slope = cross(x, cells) + prior_slope;
  matrix[cols(pairs), C] curvature = cross(pairs, weighted);

  array[C] matrix[width, width] root;
  array[C] vector[width] jump;
  vector[C] kept;
  vector[C] log_ratio;
  matrix[width, C] steps;
  for (c in 1 : C) {
    matrix[width, width] precision = prior_precision[c];
    int done = 0;
    for (a in 1 : width) {
      for (b in 1 : a) {
        done += 1;
        precision[a, b] += curvature[done, c];
        precision[b, a] = precision[a, b];
      }
    }
    matrix[width, width] covariance = inverse(precision);
    root[c] = upper_cholesky(covariance);
    // Many counts usually make the target nearly normal, and then a step across its mean is accepted.
    real boldness = (uniform_rng(0, 1) < 0.8) / (1 + 20 * width / (sum(weighted[ : , c]) + 1));
    kept[c] = uniform_rng(-0.6, 0.8 - 1.2 * boldness);
    vector[width] innovation = normals_rng(width);
    vector[width] own_slope = slope[ : , c];
    jump[c] = (1 - kept[c]) * applied(root[c], own_slope) + sqrt(1 - square(kept[c])) * innovation;
    matrix[width, width] lower_root = root[c]';
    steps[ : , c] = applied(lower_root, jump[c]);
    log_ratio[c] = 0.5 * dot_self(innovation);
  }

  matrix[n, C] t = times(x, steps);
  matrix[n, C] new_rate = log_rate + w .* t;
  new_rate = exp(new_rate);
  matrix[n, C] held_back = weighted .* (t - w .* t);
  cells = pull - held_back - w .* new_rate;
  slope = cross(x, cells);
  cells = (pull - 0.5 * held_back) .* t + rate - new_rate;
  for (c in 1 : C) {
    vector[width] d = steps[ : , c];
    vector[width] bent = applied(prior_precision[c], d);
    vector[width] own_slope = slope[ : , c] + prior_slope[ : , c] - bent;
    vector[width] back = jump[c] + (1 - kept[c]) * applied(root[c], own_slope);
    log_ratio[c] += sum(cells[ : , c]) + dot_product(prior_slope[ : , c], d) - 0.5 * dot_product(bent, d)
                    - 0.5 * dot_self(back) / (1 - square(kept[c]));
    if (!accept_rng(log_ratio[c])) {
      steps[ : , c] = rep_vector(0, width);
    }
  }
  return steps;
}
