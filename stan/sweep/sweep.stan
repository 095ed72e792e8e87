// One sweep. Stan's functions cannot change their arguments, so these steps hold the state and the
// functions in updates/ hold the mathematics. `sweeps_left` counts down to the next kept draw.
for (v in 1 : n_views) {
  if (likelihood[v] == 2 && learn_tau && uniform_rng(0, 1) < probit_share) {
#include sweep/binary/scales.stan
  }
}
#include sweep/variances.stan
if (n_latent > 0) {
#include sweep/latent.stan
}
if (n_counted > 0) {
#include sweep/counts/features.stan
}
{
#include sweep/scores.stan
}
#include sweep/products.stan
// Under a fixed scale no factor dies, and a faint one's moves cost more than they gain.
if (settled && learn_tau && keeps_chi && most_df <= 15 && max(likelihood) == 1
    && sweeps_left % faint_period == 0) {
#include sweep/faint/choice.stan
}
for (cheap in 1 : n_repeats) {
  if (settled) {
#include sweep/ridge_moves.stan
  }
  {
#include sweep/columns.stan
  }
}
