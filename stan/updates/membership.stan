// Uncertain membership: which entry, if any, each slot holds. A new entry is proposed from the prior
// and judged by the loadings' density, with xi integrated out, on the factors where its pathway is active.

// An entry of first..last by its chance, or 0 for none.
int entry_rng(int first, int last, vector chance) {
  real left = uniform_rng(0, 1);
  for (e in first : last) {
    left -= chance[e];
    if (left < 0) {
      return e;
    }
  }
  return 0;
}

// The feature and gain of each slot. An empty slot has no gain.
tuple(array[] int, vector) slot_members(array[] int picked, array[] int entry_feature, vector entry_gain) {
  array[size(picked)] int member;
  vector[size(picked)] gain;
  for (s in 1 : size(picked)) {
    member[s] = picked[s] > 0 ? entry_feature[picked[s]] : 1;
    gain[s] = picked[s] > 0 ? entry_gain[picked[s]] : 0;
  }
  return (member, gain);
}

// Change in log density of feature i's loadings when its boost changes by `change` in `factors`.
real member_evidence(int i, real change, array[] int factors, matrix loadings, matrix unit, matrix boost,
                     array[] vector df, array[] vector standout_odds, array[] vector levels, vector level, int v) {
  real total = 0;
  for (k in factors) {
    total += loading_log_density(loadings[i, k], unit[i, k] * (boost[i, k] + change), df[k, v])
             - loading_log_density(loadings[i, k], unit[i, k] * boost[i, k], df[k, v])
             + log(side_chance_ratio(levels[k, i] < level[i], standout_odds[k, v], boost[i, k], boost[i, k] + change));
  }
  return total;
}

array[] int membership_rng(array[] int was_picked, array[,] int active, array[] int pathway_start,
                           array[] int slot_start, array[] int feature, vector gain, vector chance,
                           matrix loadings, matrix unit, matrix old_boost, array[] vector df,
                           array[] vector standout_odds, array[] vector levels, vector level,
                           array[] int feature_view) {
  array[size(was_picked)] int picked = was_picked;
  matrix[rows(unit), cols(unit)] boost = old_boost;
  for (g in 1 : (size(pathway_start) - 1)) {
    array[sum(active[ : , g])] int factors;
    int found = 0;
    for (k in 1 : size(active)) {
      if (active[k, g]) {
        found += 1;
        factors[found] = k;
      }
    }
    for (s in pathway_start[g] : (pathway_start[g + 1] - 1)) {
      int old = picked[s];
      int offered = entry_rng(slot_start[s], slot_start[s + 1] - 1, chance);
      if (found == 0) {
        picked[s] = offered;
      } else if (offered != old) {
        int v = feature_view[feature[slot_start[s]]];
        real lost = old > 0 ? member_evidence(feature[old], -gain[old], factors, loadings, unit, boost, df,
                                              standout_odds, levels, level, v) : 0;
        real won = offered > 0 ? member_evidence(feature[offered], gain[offered], factors, loadings, unit, boost,
                                                 df, standout_odds, levels, level, v) : 0;
        if (accept_rng(lost + won)) {
          picked[s] = offered;
          for (k in factors) {
            if (old > 0) {
              boost[feature[old], k] -= gain[old];
            }
            if (offered > 0) {
              boost[feature[offered], k] += gain[offered];
            }
          }
        }
      }
    }
  }
  return picked;
}
