// Dependent samples: f_jk = weight_j * u[donor_j, k] + e_jk, with var(u) = share_k,
// var(e) = 1 - share_k, and share_k uniform.

matrix donor_sums(matrix x, array[] int donor, vector weight, int n_donors) {
  matrix[n_donors, cols(x)] sums = rep_matrix(0, n_donors, cols(x));
  for (k in 1 : cols(x)) {
    for (j in 1 : size(donor)) {
      sums[donor[j], k] += weight[j] * x[j, k];
    }
  }
  return sums;
}

// The mean of u given the scores.
matrix donor_means(matrix sums, vector donor_size, real share) {
  matrix[rows(sums), cols(sums)] weighted = sums;
  for (k in 1 : cols(sums)) {
    for (d in 1 : rows(sums)) {
      weighted[d, k] *= share / (1 - share + share * donor_size[d]);
    }
  }
  return weighted;
}

// x' Sigma^-1 x, where Sigma is the prior covariance of one factor's scores with u integrated out.
matrix whitened_gram(matrix gram, matrix sums, vector donor_size, real share) {
  if (rows(sums) == 0) {
    return gram;
  }
  return (gram - cross(donor_means(sums, donor_size, share), sums)) / (1 - share);
}

// The share given one factor's scores, with u integrated out, on the logit scale.
real share_log_density(real share, real squares, vector sums, vector donor_size, int n_samples) {
  real total = (n_samples - rows(sums)) * log1m(share) + squares / (1 - share);
  for (d in 1 : rows(sums)) {
    real between = 1 - share + share * donor_size[d];
    total += log(between) - square(sums[d]) * share / (between * (1 - share));
  }
  return log(share) + log1m(share) - 0.5 * total;
}

real donor_share_rng(real share, real squares, vector sums, vector donor_size, int n_samples) {
  real current = share;
  for (attempt in 1 : 4) {
    real proposed = inv_logit(logit(current) + std_normal_rng() * exp(uniform_rng(-4, 1)));
    if (accept_rng(share_log_density(proposed, squares, sums, donor_size, n_samples)
                   - share_log_density(current, squares, sums, donor_size, n_samples))) {
      current = proposed;
    }
  }
  return current;
}

// u given the scores and the share: conjugate normal.
vector donor_effects_rng(real share, vector sums, vector donor_size) {
  vector[rows(sums)] effects = donor_means(to_matrix(sums), donor_size, share)[ : , 1];
  for (d in 1 : rows(sums)) {
    real variance = 1 / (1 / share + donor_size[d] / (1 - share));
    effects[d] += sqrt(variance) * std_normal_rng();
  }
  return effects;
}
