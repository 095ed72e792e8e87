// One view's tau and df for one factor, with xi integrated out. functions/prior.stan has their priors.
//
// Loadings too small for the data to see would hold both in place. So those under `edge` move along:
// each keeps its quantile in the Lomax distribution that is close to its prior. The exact prior
// judges the result. Sizes here are |lambda_i| / sqrt(relative_i).

real lomax_below(real x, real width, real df) {
  return -expm1(-df * log1p(x / width));
}

// log(1 + size / width) at each quantile, among the sizes under `edge`.
vector lomax_depths(vector quantiles, real edge, real width, real df) {
  vector[rows(quantiles)] above = 1 - quantiles * lomax_below(edge, width, df);
  above = log(above);
  return above * (-1 / df);
}

// The prior of all sizes, the likelihood of the small ones, and the Jacobian of their quantiles.
real sizes_log_density(real width, real df, real edge, vector large, vector quantiles, vector shift,
                       vector precision) {
  real per_spread = square(lomax_width(df) / width) / df;
  vector[rows(quantiles)] depth = lomax_depths(quantiles, edge, width, df);
  vector[rows(quantiles)] small = exp(depth);
  small = width * (small - 1);
  vector[rows(quantiles)] squares = small .* small;
  vector[rows(quantiles)] inner = 1 + squares * per_spread;
  vector[rows(large)] outer = 1 + large * per_spread;
  return (rows(large) + rows(small)) * (lgamma(0.5 * (df + 1)) - lgamma(0.5 * df) + 0.5 * log(per_spread))
         - 0.5 * (df + 1) * (sum_of_logs(inner) + sum_of_logs(outer))
         + dot_product(shift, small) - 0.5 * dot_product(precision, squares)
         + rows(small) * log(lomax_below(edge, width, df) * width / df) + (df + 1) * sum(depth);
}

// Metropolis on log(df) and on the log hazard of a typical size, which the data fix whatever df is.
// Returns tau, df and the loadings.
tuple(real, real, vector) tail_weight_rng(real tau, real df, vector loadings, vector estimate, vector error,
                                          vector relative, real tau_scale, real least_df, real most_df) {
  int p = rows(loadings);
  vector[p] root = sqrt(relative);
  real edge = sqrt(sum(error ./ relative) / p);
  real typical = 0.1 * edge;
  real width = tau * lomax_width(df);
  array[p] int place;
  vector[p] large;
  vector[p] sizes;
  vector[p] shifts;
  vector[p] precisions;
  int n = 0;
  for (i in 1 : p) {
    real x = abs(loadings[i]) / root[i];
    typical += abs(estimate[i]) / (p * root[i]);
    if (x < edge) {
      n += 1;
      place[n] = i;
      sizes[n] = 1 + x / width;
      precisions[n] = relative[i] / error[i];
      shifts[n] = (loadings[i] < 0 ? -root[i] : root[i]) * estimate[i] / error[i];
    } else {
      large[i - n] = square(x);
    }
  }
  vector[p - n] large_squares = large[1 : (p - n)];
  vector[n] shift = shifts[1 : n];
  vector[n] precision = precisions[1 : n];
  vector[n] quantiles = sizes[1 : n];
  quantiles = log(quantiles);
  quantiles *= -df;
  quantiles = exp(quantiles);
  quantiles = (-1 / lomax_below(edge, width, df)) * (quantiles - 1);

  real now_df = df;
  real hazard = df * log1p(typical / width);
  real current;
  for (attempt in 0 : 12) {
    real stride = (attempt > 0) * exp(uniform_rng(-0.7, 0.7)) / sqrt(p + 16);
    real new_hazard = hazard * exp(1.5 * stride * std_normal_rng());
    real new_df = most_df * exp(-abs(log(now_df / most_df) + 4 * stride * std_normal_rng()));
    real depth = new_hazard / new_df;
    real new_width = typical / expm1(depth);
    real scaled_tau = new_width / lomax_width(new_df) / tau_prior_scale(tau_scale, new_df, most_df);
    real proposed = sizes_log_density(new_width, new_df, edge, large_squares, quantiles, shift, precision)
                    + df_log_prior(new_df) - 0.5 * square(scaled_tau)
                    + log(scaled_tau * depth / -expm1(-depth));
    if (attempt == 0) {
      current = proposed;
    } else if (new_df >= least_df && accept_rng(proposed - current)) {
      current = proposed;
      hazard = new_hazard;
      now_df = new_df;
      width = new_width;
    }
  }

  vector[p] moved = loadings;
  if (now_df != df) {
    vector[n] grown = lomax_depths(quantiles, edge, width, now_df);
    grown = exp(grown);
    for (c in 1 : n) {
      int i = place[c];
      moved[i] = (loadings[i] < 0 ? -root[i] : root[i]) * width * (grown[c] - 1);
    }
  }
  return (width / lomax_width(now_df), now_df, moved);
}
