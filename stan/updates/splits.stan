// Metropolis: an active pathway hands over to two that overlap it, or two active ones to a third.
// A broad term and two of its parts can explain the same genes, and neither flips nor swaps lead from
// one to the other without passing through a much worse state.
array[] int splits_rng(array[] int chosen, array[] int was_active, vector prior_log_odds,
                       array[] int neighbour_start, array[] int neighbour, array[] int start,
                       array[] int member, vector gain, vector base, matrix terms) {
  array[size(was_active)] int active = was_active;
  vector[rows(base)] boost = prior_boost(active, base, start, member, gain);
  array[size(was_active)] int unlike;
  for (g in chosen) {
    int n = 0;
    for (place in neighbour_start[g] : (neighbour_start[g + 1] - 1)) {
      if (active[neighbour[place]] != active[g]) {
        n += 1;
        unlike[n] = neighbour[place];
      }
    }
    if (n >= 2) {
      int first = index_rng(n);
      array[3] int flipped = {g, unlike[first], unlike[(first - 1 + index_rng(n - 1)) % n + 1]};
      int n_back = neighbour_start[g + 1] - neighbour_start[g] - n + 2;
      real log_ratio = log(n * (n - 1.0) / (n_back * (n_back - 1.0)));
      // The second pass undoes a proposal that is refused.
      for (pass in 1 : 2) {
        for (h in flipped) {
          int direction = 1 - 2 * active[h];
          if (pass == 1) {
            log_ratio += direction * prior_log_odds[h]
                         + switch_evidence(start[h], start[h + 1] - 1, direction, member, gain, boost, terms);
          }
          active[h] += direction;
          for (s in start[h] : (start[h + 1] - 1)) {
            boost[member[s]] += direction * gain[s];
          }
        }
        if (pass == 1 && accept_rng(log_ratio)) {
          break;
        }
      }
    }
  }
  return active;
}

// The pathways to try: each watched one once, then each sticky one again and again. Its rivals are often
// one pair among all its neighbours, which one try seldom hits.
array[] int split_tries(array[] int watched, array[] int sticky, array[] int neighbour_start) {
  int most_again = 32;
  int n = size(watched);
  array[n + most_again * size(sticky)] int tries;
  tries[1 : n] = watched;
  for (g in sticky) {
    int degree = g > 0 ? neighbour_start[g + 1] - neighbour_start[g] : 0;
    for (again in 1 : min(most_again, (degree * (degree - 1)) %/% 4)) {
      n += 1;
      tries[n] = g;
    }
  }
  return tries[1 : n];
}
