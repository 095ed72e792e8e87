// Metropolis: an active pathway hands over to one that overlaps it. Flips alone would have to pass
// through a state with both or neither. The number of active pathways does not change.
array[] int swaps_rng(array[] int was_active, vector prior_log_odds, array[] int neighbour_start,
                      array[] int neighbour, array[] int start, array[] int member, vector gain,
                      vector base, matrix terms) {
  array[size(was_active)] int active = was_active;
  vector[rows(base)] boost = prior_boost(active, base, start, member, gain);
  int n_active = sum(active);
  array[n_active] int holder;
  int found = 0;
  for (g in 1 : size(active)) {
    if (active[g]) {
      found += 1;
      holder[found] = g;
    }
  }
  for (turn in 1 : n_active) {
    int place = index_rng(n_active);
    int g = holder[place];
    real lost = switch_evidence(start[g], start[g + 1] - 1, -1, member, gain, boost, terms);
    for (s in start[g] : (start[g + 1] - 1)) {
      boost[member[s]] -= gain[s];
    }
    active[g] = 0;
    // With the place vacant, each candidate is judged against the same boost.
    real held = prior_log_odds[g] - lost;
    for (attempt in 1 : 6) {
      int degree = neighbour_start[g + 1] - neighbour_start[g];
      int h = degree > 0 ? neighbour[neighbour_start[g] + index_rng(degree) - 1] : g;
      if (h != g && !active[h]) {
        real offered = prior_log_odds[h] + switch_evidence(start[h], start[h + 1] - 1, 1, member,
                                                           gain, boost, terms);
        real log_hastings = log(degree * 1.0 / (neighbour_start[h + 1] - neighbour_start[h]));
        if (accept_rng(offered - held + log_hastings)) {
          g = h;
          held = offered;
        }
      }
    }
    active[g] = 1;
    holder[place] = g;
    for (s in start[g] : (start[g + 1] - 1)) {
      boost[member[s]] += gain[s];
    }
  }
  return active;
}
