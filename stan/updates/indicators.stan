// One factor's pathway indicators. What feature i says about its boost b takes one of two forms:
//
//   loading integrated out, xi held:  -log(b + floor_i) / 2 - signal_i / (2 (b + floor_i))
//     floor_i = error_i / (unit_i xi_i),  signal_i = estimate_i^2 / (unit_i xi_i)
//   loading held, xi integrated out:  -log(b + floor_i) / 2 + df log(b / (b + floor_i)) / 2
//     floor_i = lambda_i^2 / (df unit_i)
//
// Whatever is held pins the indicators. A loading that the data show clearly has little freedom to
// lose, and the xi of any other loading hardly matters. So each feature takes the form that suits it.

int is_held(real estimate, real error) {
  return square(estimate) > 8 * error;
}

// A column for each feature: its floor, its signal, its floor again if it is held, and its df.
// Without `df`, no loading is held and there are only two rows. A sparse factor has `df` and `odds`;
// two more rows then have the odds of a standout and whether the loading is in the spike.
matrix indicator_terms(vector estimate, vector error, vector loadings, vector unit, vector xi, vector df,
                       vector odds, vector levels, vector level) {
  int can_hold = rows(df) > 0;
  matrix[2 + 2 * can_hold + 2 * (rows(odds) > 0), rows(unit)] terms;
  for (i in 1 : rows(odds)) {
    terms[5, i] = odds[i];
    terms[6, i] = levels[i] < level[i];
  }
  for (i in 1 : rows(unit)) {
    int held = can_hold && is_held(estimate[i], error[i]);
    real per_scale = 1 / (unit[i] * (held ? df[i] : xi[i]));
    terms[1, i] = (held ? square(loadings[i]) : error[i]) * per_scale;
    terms[2, i] = (1 - held) * square(estimate[i]) * per_scale;
    if (can_hold) {
      terms[3, i] = held * terms[1, i];
      terms[4, i] = df[i];
    }
  }
  return terms;
}

// Change in log density when the slots first..last are switched on (direction 1) or off (-1).
real switch_evidence(int first, int last, int direction, array[] int member, vector gain,
                     vector boost, matrix terms) {
  int can_hold = rows(terms) > 2;
  real total = 0;
  // Running products need a logarithm only when df changes, or they near the end of their range.
  real widened = 1;
  real tilted = 1;
  real df = can_hold && last >= first ? terms[4, member[first]] : 0;
  for (s in first : last) {
    int i = member[s];
    if (widened * tilted > 1e100 || widened * tilted < 1e-100 || (can_hold && terms[4, i] != df)) {
      total += df * log(tilted) - log(widened);
      widened = 1;
      tilted = 1;
      df = can_hold ? terms[4, i] : 0;
    }
    real change = direction * gain[s];
    real before = boost[i] + terms[1, i];
    real after = before + change;
    real per_both;
    if (can_hold) {
      per_both = 1 / (before * after * boost[i]);
      tilted *= 1 + change * terms[3, i] * before * per_both;
      per_both *= boost[i];
    } else {
      per_both = 1 / (before * after);
    }
    widened *= after * after * per_both;
    total += terms[2, i] * change * per_both;
    if (rows(terms) > 4) {
      total += 2 * log(side_chance_ratio(terms[6, i] > 0, terms[5, i], boost[i], boost[i] + change));
    }
  }
  return 0.5 * (total + (can_hold ? df * log(tilted) : 0) - log(widened));
}

// Gibbs: each chosen indicator given all the others. Also returns each one's conditional log odds.
tuple(array[] int, vector) flips_rng(array[] int chosen, array[] int was_active, vector prior_log_odds,
                                     array[] int start, array[] int member, vector gain, vector base, matrix terms) {
  array[size(was_active)] int active = was_active;
  vector[size(active)] log_odds;
  vector[rows(base)] boost = prior_boost(active, base, start, member, gain);
  for (g in chosen) {
    int direction = 1 - 2 * active[g];
    log_odds[g] = prior_log_odds[g] + direction * switch_evidence(start[g], start[g + 1] - 1,
                                        direction, member, gain, boost, terms);
    if ((uniform_rng(0, 1) < inv_logit(log_odds[g])) != active[g]) {
      active[g] += direction;
      for (s in start[g] : (start[g + 1] - 1)) {
        boost[member[s]] += direction * gain[s];
      }
    }
  }
  return (active, log_odds);
}
