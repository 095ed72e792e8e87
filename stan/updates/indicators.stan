// One factor's pathway indicators. What feature i says about its boost b takes one of two forms:
//
//   loading integrated out, xi held (df = 0):  -log(b + floor_i) / 2 - signal_i / (2 (b + floor_i))
//     floor_i = error_i / (unit_i xi_i),  signal_i = estimate_i^2 / (unit_i xi_i)
//   loading held, xi integrated out (df > 0):  df log(b) / 2 - (df + 1) log(b + floor_i) / 2
//     floor_i = lambda_i^2 / (df unit_i)
//
// Each pins the indicators in its own way, so the sweep uses both.

// Change in log density when the slots first..last are switched on (direction 1) or off (-1).
real switch_evidence(int first, int last, int direction, array[] int member, vector gain,
                     vector boost, vector floors, vector signal, real df) {
  real total = 0;
  // Running products need a logarithm only when they near the end of their range.
  real widened = 1;
  real boosted = 1;
  for (s in first : last) {
    int i = member[s];
    real change = direction * gain[s];
    real before = boost[i] + floors[i];
    real after = before + change;
    if (df == 0) {
      real per_both = 1 / (before * after);
      widened *= after * after * per_both;
      total += signal[i] * change * per_both;
    } else {
      real per_both = 1 / (before * boost[i]);
      widened *= after * boost[i] * per_both;
      boosted *= 1 + change * before * per_both;
    }
    if (widened > 1e100 || widened < 1e-100 || boosted > 1e100 || boosted < 1e-100) {
      total += df * log(boosted) - (df + 1) * log(widened);
      widened = 1;
      boosted = 1;
    }
  }
  return 0.5 * (total + df * log(boosted) - (df + 1) * log(widened));
}

// Gibbs: each indicator given all the others. Also returns each one's conditional log odds.
tuple(array[] int, vector) flips_rng(array[] int was_active, vector prior_log_odds,
                                     array[] int start, array[] int member, vector gain, vector base,
                                     vector floors, vector signal, real df) {
  array[size(was_active)] int active = was_active;
  vector[size(active)] log_odds;
  vector[rows(base)] boost = prior_boost(active, base, start, member, gain);
  for (g in 1 : size(active)) {
    int direction = 1 - 2 * active[g];
    log_odds[g] = prior_log_odds[g] + direction * switch_evidence(start[g], start[g + 1] - 1,
                                        direction, member, gain, boost, floors, signal, df);
    if ((uniform_rng(0, 1) < inv_logit(log_odds[g])) != active[g]) {
      active[g] += direction;
      for (s in start[g] : (start[g + 1] - 1)) {
        boost[member[s]] += direction * gain[s];
      }
    }
  }
  return (active, log_odds);
}
