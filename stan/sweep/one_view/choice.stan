// One view that some samples lack moves with all its rows. Then other views move with only those of
// their rows that lack it; the smaller a view, the more often. See updates/view_energy.stan.
int lacked = categorical_rng(lacking_share);
for (v in 1 : n_views) {
  int p = view_start[v + 1] - view_start[v];
  array[n_patterns] int follows;
  int n_following = 0;
  for (m in 1 : n_patterns) {
    follows[m] = pattern_has_view[m, v] && (v == lacked || !pattern_has_view[m, lacked]);
    n_following += follows[m] * pattern_samples[m];
  }
  if (n_following > 0 && (v == lacked || uniform_rng(0, 10 * p) < n_features)) {
#include sweep/one_view/moves.stan
  }
}
