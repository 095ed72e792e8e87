// Pathway g on factor k. An empty slot takes no part.
int direction = 1 - 2 * active[k, g];
array[pathway_start[g + 1] - pathway_start[g]] int filled;
int n = 0;
for (s in pathway_start[g] : (pathway_start[g + 1] - 1)) {
  if (slots.2[s] != 0) {
    n += 1;
    filled[n] = s;
  }
}
array[n] int member = slots.1[filled[1 : n]];
vector[n] new_boost = boost[member] + direction * slots.2[filled[1 : n]];
vector[n] before = unit[member] .* boost[member];
vector[n] after = unit[member] .* new_boost;
tuple(int, vector[n]) flipped = sticky_flip_rng(direction * prior_log_odds[k, g], before, after, xi[member],
                                                feature_df[member], evidence.1[member], evidence.2[member]);
if (flipped.1) {
  active[k, g] += direction;
  boost[member] = new_boost;
  xi[member] = flipped.2;
}
