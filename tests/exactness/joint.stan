// The product's sweep under a driver that knows the answer.
//
// Each replicate draws a state from the prior, then alternates "draw data" and "sweep". An exact sweep
// leaves the joint distribution as it was, so a replicate's end is distributed as its start (Geweke).
// With `hold_scores`, the data and scores are given and only the columns are updated.
functions {
#include sweep/functions.stan
}
data {
  int mutant;
#include inputs/shapes.stan
#include inputs/prior.stan
#include inputs/tuning.stan
  matrix[n_rows, n_direct] given_direct;
  matrix[n_rows, n_features - n_direct] given_outcome;
  matrix[n_rows, n_factors] given_scores;
  int hold_scores;
  real sparse_share; // of views and factors
  int n_replicates;
  int n_cycles;
  int n_sweeps; // in each cycle
}
transformed data {
#include inputs/derived.stan

  vector[n_entries] times_picked = rep_vector(0, n_entries);
  for (replicate in 1 : n_replicates) {
    matrix[n_rows, n_direct] direct_values = given_direct;
    array[n_rows * n_direct] int direct;
    vector[n_direct] direct_step;
    matrix[n_rows, n_latent] outcome = given_outcome;
#include sweep/state.stan
    int with_scores = 1;
#include draw_prior.stan
#include sweep/unrecorded.stan
    for (cycle in 0 : n_cycles) {
      int sweeps_left = n_cycles - cycle + 1;
      int settled = 1;
      if (!hold_scores) {
#include draw_data.stan
      }
#include fixed_point.stan
#include sweep/observed.stan
      if (cycle > 0 && hold_scores) {
#include sweep/products.stan
#include sweep/columns.stan
      }
      for (sweep in 1 : ((cycle > 0 && !hold_scores) * n_sweeps)) {
#include sweep/sweep.stan
      }
      if (cycle == 0 || cycle == n_cycles) {
#include sweep/record.stan
        print("extra ", picked, to_array_1d(direct_values), to_array_1d(outcome));
      }
    }
  }
  print_column(times_picked);
  print("@[]");
  print("finished");
}
